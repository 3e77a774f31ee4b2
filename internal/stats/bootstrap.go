package stats

import (
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/gonum/stat/distuv"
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

// bootstrapMean is fastest when equal values are adjacent.
func bootstrapMean(values []float64, mean float64, seed uint64) (Estimate, bool) {
	if len(values) < 2 {
		return Estimate{}, false
	}
	random, runs := newRandom(seed), equalRuns(values, len(values))
	means := make([]float64, bootstrapResamples)
	for i := range means {
		means[i] = resampleSum(runs, len(values), random) / float64(len(values))
	}
	slices.Sort(means)
	return Estimate{
		Value: mean,
		Low:   clamp(stat.Quantile(Alpha/2, stat.Empirical, means, nil), slices.Min(values), mean),
		High:  clamp(stat.Quantile(1-Alpha/2, stat.Empirical, means, nil), mean, max(mean, slices.Max(values))),
	}, true
}

// resampleSum draws how often each run is picked, not each pick, since thousands of tasks share a few values.
func resampleSum(runs []run, size int, random *rand.Rand) float64 {
	sum, picksLeft, valuesLeft := 0.0, float64(size), float64(size)
	for _, r := range runs {
		picks := picksLeft
		if share := float64(r.length) / valuesLeft; share < 1 && picksLeft > 0 {
			picks = distuv.Binomial{N: picksLeft, P: share, Src: random}.Rand()
		}
		sum += picks * r.value
		picksLeft, valuesLeft = picksLeft-picks, valuesLeft-float64(r.length)
	}
	return sum
}

// run is a stretch of equal values.
type run struct {
	value  float64
	length int
}

func equalRuns(values []float64, maxLength int) []run {
	var runs []run
	for _, value := range values {
		if last := len(runs) - 1; last >= 0 && runs[last].value == value && runs[last].length < maxLength {
			runs[last].length++
		} else {
			runs = append(runs, run{value, 1})
		}
	}
	return runs
}

func newRandom(seed uint64) *rand.Rand { return rand.New(rand.NewPCG(seed, 0)) }
