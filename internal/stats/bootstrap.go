package stats

import (
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/stat"
)

const bootstrapResamples = 2000

// Bootstrap returns the plain percentile interval of the pass rate from resampling tasks. It needs two tasks. It covers
// the truth too rarely on small suites, and is here because reports ask for it.
func (s Sample) Bootstrap(seed uint64) (Estimate, bool) {
	rates := make([]float64, 0, s.tasks)
	for _, b := range s.bins {
		for range b.tasks {
			rates = append(rates, b.Rate())
		}
	}
	return bootstrapMean(rates, s.rate, seed)
}

// PairedBootstrap returns the plain percentile interval of the mean difference from resampling pairs. It needs two.
func PairedBootstrap(pairs []Pair, seed uint64) (Estimate, bool) {
	p := newPaired(pairs)
	return bootstrapMean(p.differences, p.mean, seed)
}

func bootstrapMean(values []float64, mean float64, seed uint64) (Estimate, bool) {
	if len(values) < 2 {
		return Estimate{}, false
	}
	random := newRandom(seed)
	means := make([]float64, bootstrapResamples)
	for i := range means {
		sum := 0.0
		for range values {
			sum += values[random.IntN(len(values))]
		}
		means[i] = sum / float64(len(values))
	}
	slices.Sort(means)
	return Estimate{
		Value: mean,
		Low:   clamp(stat.Quantile(Alpha/2, stat.Empirical, means, nil), slices.Min(values), mean),
		High:  clamp(stat.Quantile(1-Alpha/2, stat.Empirical, means, nil), mean, max(mean, slices.Max(values))),
	}, true
}

func newRandom(seed uint64) *rand.Rand { return rand.New(rand.NewPCG(seed, 0)) }
