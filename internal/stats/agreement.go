package stats

// Agreement counts how a judge's verdicts compare with labels taken as the truth.
type Agreement struct {
	BothPass, OnlyLabelPass, OnlyJudgePass, BothFail int
}

// CohenKappa returns the agreement beyond chance, with each rater passing cases at its own rate.
func (a Agreement) CohenKappa() (float64, bool) {
	return a.beyondChance(a.share(a.BothPass+a.OnlyLabelPass), a.share(a.BothPass+a.OnlyJudgePass))
}

// ScottPi returns the agreement beyond chance, with both raters passing cases at their pooled rate.
func (a Agreement) ScottPi() (float64, bool) {
	pooled := a.share(2*a.BothPass+a.OnlyLabelPass+a.OnlyJudgePass) / 2
	return a.beyondChance(pooled, pooled)
}

// beyondChance is undefined when there are no cases, or chance alone would agree on all of them.
func (a Agreement) beyondChance(labelRate, judgeRate float64) (float64, bool) {
	chance := labelRate*judgeRate + (1-labelRate)*(1-judgeRate)
	if chance >= 1 {
		return 0, false
	}
	return (a.share(a.BothPass+a.BothFail) - chance) / (1 - chance), true
}

func (a Agreement) share(cases int) float64 {
	return float64(cases) / float64(max(1, a.BothPass+a.OnlyLabelPass+a.OnlyJudgePass+a.BothFail))
}
