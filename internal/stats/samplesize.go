package stats

import (
	"math"

	"gonum.org/v1/gonum/stat/distuv"
)

// CasesPerArm returns how many independent cases each side needs to tell two different rates apart.
func CasesPerArm(rateA, rateB, alpha, power float64) (int, bool) {
	if rateA == rateB || !isRate(rateA) || !isRate(rateB) || !isLevel(alpha) || !isLevel(power) {
		return 0, false
	}
	return wholeCases(casesPerArm(rateA, rateB, zScore(alpha), distuv.UnitNormal.Quantile(power)))
}

func casesPerArm(rateA, rateB, zLevel, zDetect float64) float64 {
	pooled := (rateA + rateB) / 2
	ifEqual := math.Sqrt(2 * pooled * (1 - pooled))
	ifDifferent := math.Sqrt(rateA*(1-rateA) + rateB*(1-rateB))
	return square((zLevel*ifEqual + zDetect*ifDifferent) / (rateB - rateA))
}

// PairedCases returns how many pairs McNemar's test needs, by Schlesselman's formula, when a share of the pairs is
// discordant and those favour one side at the given odds.
func PairedCases(discordant, odds, alpha, power float64) (int, bool) {
	favoured := odds / (1 + odds)
	if !isRate(discordant) || !isLevel(favoured) || !isLevel(alpha) || !isLevel(power) {
		return 0, false
	}
	spread := zScore(alpha)/2 + distuv.UnitNormal.Quantile(power)*math.Sqrt(favoured*(1-favoured))
	return wholeCases(square(spread/(favoured-0.5)) / discordant)
}

func wholeCases(cases float64) (int, bool) {
	if math.IsNaN(cases) || cases > math.MaxInt32 {
		return 0, false
	}
	return int(math.Ceil(cases)), true
}

func isRate(x float64) bool  { return x >= 0 && x <= 1 }
func isLevel(x float64) bool { return x > 0 && x < 1 }
