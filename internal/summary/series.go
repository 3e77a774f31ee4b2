package summary

import (
	"math"
	"math/big"

	"cleanroom.dev/cleanroom/api/v1alpha1"
)

const (
	// exactBits spans every float64, with room for carries.
	exactBits = 2200
	// maxAmount is the largest whole number that every JSON reader keeps exactly.
	maxAmount = 1<<53 - 1
)

// series sums up finite numbers. Its sum is exact, so neither their order nor their size can change or overflow it.
type series struct {
	count    int32
	min, max float64
	sum      *big.Float
}

func (s *series) add(x float64) {
	if x == 0 {
		x = 0 // drops the sign of -0, which JSON would not keep
	}
	if s.count == 0 {
		s.min, s.max, s.sum = x, x, new(big.Float).SetPrec(exactBits)
	}
	s.count++
	s.min, s.max = min(s.min, x), max(s.max, x)
	s.sum.Add(s.sum, big.NewFloat(x))
}

// addAmount ignores what no time, size or cost can be.
func (s *series) addAmount(x float64) {
	if isAmount(x) {
		s.add(x)
	}
}

func isAmount(x float64) bool { return x >= 0 && x <= maxAmount }
func isFinite(x float64) bool { return !math.IsNaN(x) && !math.IsInf(x, 0) }

// per returns the sum divided by n, or nil if there is nothing to divide or to divide by.
func (s *series) per(n int32) *float64 {
	if s.count == 0 || n == 0 {
		return nil
	}
	quotient, _ := new(big.Float).SetPrec(53).Quo(s.sum, big.NewFloat(float64(n))).Float64()
	return &quotient
}

func (s *series) total() *float64 { return s.per(1) }
func (s *series) mean() *float64  { return s.per(s.count) }

func (s *series) wholeTotal() *int64 {
	if s.count == 0 {
		return nil
	}
	return new(int64(min(*s.total(), maxAmount)))
}

func (s *series) meanAndMax() *v1alpha1.MeanAndMax {
	if s.count == 0 {
		return nil
	}
	return &v1alpha1.MeanAndMax{Mean: *s.mean(), Max: s.max}
}
