package stats

import (
	"math"

	"gonum.org/v1/gonum/stat/distuv"
)

const (
	// Alpha is the error rate of every interval and verdict.
	Alpha = 0.05
	// Power is the chance with which a detectable difference is detected.
	Power = 0.8
)

var (
	zAlpha = zScore(Alpha)
	zPower = distuv.UnitNormal.Quantile(Power)
)

// Estimate is a value with its 95% interval. Low <= Value <= High.
type Estimate struct {
	Value, Low, High float64
}

// ExcludesZero reports whether the whole interval lies on one side of zero.
func (e Estimate) ExcludesZero() bool { return e.Low > 0 || e.High < 0 }

// Wilson returns the Wilson score interval of a rate seen in n > 0 independent observations; n may be fractional.
func Wilson(rate, n float64) Estimate { return wilson(rate, n, zAlpha) }

func wilson(rate, n, z float64) Estimate {
	pseudo := z * z / n
	centre := (rate + pseudo/2) / (1 + pseudo)
	half := math.Sqrt(pseudo*rate*(1-rate)+pseudo*pseudo/4) / (1 + pseudo)
	return Estimate{Value: rate, Low: clamp(centre-half, 0, rate), High: clamp(centre+half, rate, 1)}
}

// correctedWilson is wilson with a continuity correction of half an observation.
func correctedWilson(rate, n, z float64) Estimate {
	return Estimate{Value: rate, Low: wilson(max(rate-0.5/n, 0), n, z).Low, High: wilson(min(rate+0.5/n, 1), n, z).High}
}

// Newcombe returns rateB - rateA with Newcombe's hybrid score interval, for independent samples of sizes nA and nB.
func Newcombe(rateA, nA, rateB, nB float64) Estimate {
	return hybrid(Wilson(rateA, nA), Wilson(rateB, nB))
}

// hybrid returns b - a, with an interval made of theirs.
func hybrid(a, b Estimate) Estimate {
	return differenceWithin(b.Value-a.Value, math.Hypot(b.Value-b.Low, a.High-a.Value), math.Hypot(b.High-b.Value, a.Value-a.Low))
}

// differenceWithin builds the interval of a difference of rates, which cannot leave [-1, 1].
func differenceWithin(value, below, above float64) Estimate {
	return Estimate{Value: value, Low: max(value-below, -1), High: min(value+above, 1)}
}

// zScore returns the normal deviate whose two-sided p-value is p.
func zScore(p float64) float64 { return -distuv.UnitNormal.Quantile(p / 2) }

func clamp(x, low, high float64) float64 { return min(max(x, low), high) }

// boundary returns the point between inside and outside where holds turns false. It must turn only once.
func boundary(inside, outside float64, holds func(float64) bool) float64 {
	for range 40 {
		if middle := (inside + outside) / 2; holds(middle) {
			inside = middle
		} else {
			outside = middle
		}
	}
	return inside
}
