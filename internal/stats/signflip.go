package stats

import (
	"math"
	"math/bits"
	"slices"
)

const (
	// maxLattice is the least common multiple of 1 to 10, so any mix of up to 10 trials a task lies on a lattice.
	maxLattice     = 2520
	maxLatticeWork = 1 << 22
	maxEnumerated  = 16
	randomFlips    = 19999
)

// SignFlip returns the chance that random signs on the differences give a sum as far from zero as theirs. It is exact
// where that is cheap; otherwise it draws signs from the seed and counts the observed ones in, which keeps it valid.
func SignFlip(differences []float64, seed uint64) float64 {
	var sizes []float64
	sum, negative := 0.0, 0
	for _, d := range slices.Sorted(slices.Values(differences)) {
		if d != 0 {
			sizes = append(sizes, math.Abs(d))
			sum += d
		}
		if d < 0 {
			negative++
		}
	}
	slices.Sort(sizes)
	threshold := math.Abs(sum) - tolerance
	if threshold <= 0 {
		return 1
	}
	if sizes[0] == sizes[len(sizes)-1] {
		return McNemar(negative, len(sizes)-negative)
	}
	if p, ok := flipOnLattice(sizes, math.Abs(sum)); ok {
		return p
	}
	if len(sizes) <= maxEnumerated {
		return flipEveryWay(sizes, 0, threshold)
	}
	return flipAtRandom(sizes, threshold, seed)
}

// flipOnLattice builds the exact distribution of the sum when all sizes are small multiples of one step.
func flipOnLattice(sizes []float64, observed float64) (float64, bool) {
	scale, ok := latticeScale(sizes)
	if !ok {
		return 0, false
	}
	total := 0.0
	for _, size := range sizes {
		total += size
	}
	// The sum is at least the observed one when the sizes that turn negative add up to no more than limit steps.
	limit := math.Round((total - observed) * scale / 2)
	if limit*float64(len(sizes)) > maxLatticeWork {
		return 0, false
	}
	chance := make([]float64, int(limit)+1)
	chance[0] = 1
	for _, size := range sizes {
		steps := int(math.Round(size * scale))
		for at := len(chance) - 1; at >= 0; at-- {
			if at >= steps {
				chance[at] += chance[at-steps]
			}
			chance[at] /= 2
		}
	}
	tail := 0.0
	for _, c := range chance {
		tail += c
	}
	return min(1, 2*tail), true
}

func latticeScale(sizes []float64) (float64, bool) {
	distinct := slices.Compact(slices.Clone(sizes))
	for scale := 1.0; scale <= maxLattice; scale++ {
		offLattice := func(size float64) bool { return math.Abs(size*scale-math.Round(size*scale)) > tolerance }
		if !slices.ContainsFunc(distinct, offLattice) {
			return scale, true
		}
	}
	return 0, false
}

func flipEveryWay(sizes []float64, sum, threshold float64) float64 {
	if len(sizes) > 0 {
		return (flipEveryWay(sizes[1:], sum+sizes[0], threshold) + flipEveryWay(sizes[1:], sum-sizes[0], threshold)) / 2
	}
	if math.Abs(sum) >= threshold {
		return 1
	}
	return 0
}

// flipAtRandom signs up to 64 equal sizes with one random word. The sizes are sorted.
func flipAtRandom(sizes []float64, threshold float64, seed uint64) float64 {
	runs := equalRuns(sizes, 64)
	random, asFar := newRandom(seed), 1
	for range randomFlips {
		sum := 0.0
		for _, r := range runs {
			sum += r.value * float64(2*bits.OnesCount64(random.Uint64()>>(64-r.length))-r.length)
		}
		if math.Abs(sum) >= threshold {
			asFar++
		}
	}
	return float64(asFar) / (randomFlips + 1)
}
