package stats

import (
	"math"

	"gonum.org/v1/gonum/stat/combin"
	"gonum.org/v1/gonum/stat/distuv"
)

// tolerance lets quantities that are equal but for rounding count as ties.
const tolerance = 1e-9

// McNemar returns the exact p-value for the numbers of pairs that only one side passed.
func McNemar(onlyA, onlyB int) float64 {
	if onlyA == onlyB {
		return 1
	}
	coin := distuv.Binomial{N: float64(onlyA + onlyB), P: 0.5}
	return min(1, 2*coin.CDF(float64(min(onlyA, onlyB))))
}

// Fisher returns the exact p-value for two counts of independent trials: the chance of a table no likelier than theirs.
func Fisher(a, b Count) float64 {
	passed := a.Passed + b.Passed
	logChoose := func(n, k int) float64 { return combin.LogGeneralizedBinomial(float64(n), float64(k)) }
	logWays := func(inA int) float64 { return logChoose(a.Trials, inA) + logChoose(b.Trials, passed-inA) }
	observed, all := logWays(a.Passed), logChoose(a.Trials+b.Trials, passed)
	p := 0.0
	for inA := max(0, passed-b.Trials); inA <= min(passed, a.Trials); inA++ {
		if ways := logWays(inA); ways <= observed+100*tolerance {
			p += math.Exp(ways - all)
		}
	}
	return min(1, p)
}
