package stats

import (
	"cmp"
	"slices"
)

// MinTasks is the fewest tasks that allow a verdict: five that all move one way have a p-value of 1/16.
const MinTasks = 6

// Verdict says how side B compares with side A.
type Verdict string

// The verdicts of a comparison.
const (
	Better            Verdict = "Better"
	Worse             Verdict = "Worse"
	Indistinguishable Verdict = "Indistinguishable"
)

// Judgement is a comparison with its verdict. Its interval excludes zero exactly when the verdict is Better or Worse.
type Judgement struct {
	Comparison
	AdjustedPValue float64
	Verdict        Verdict
	TooFewTasks    bool
}

// Judge gives verdicts on a family of comparisons, with a chance of at most Alpha that any of them is false.
func Judge(family []Comparison) []Judgement {
	pValues := make([]float64, len(family))
	for i, c := range family {
		pValues[i] = c.PValue
	}
	judgements := make([]Judgement, len(family))
	for i, adjusted := range Holm(pValues) {
		judgements[i] = judge(family[i], adjusted)
	}
	return judgements
}

// judge lets the corrected test decide on which side of zero the interval ends, since the interval is an approximation
// that knows nothing of the rest of the family.
func judge(c Comparison, adjusted float64) Judgement {
	j := Judgement{Comparison: c, AdjustedPValue: adjusted, Verdict: Indistinguishable, TooFewTasks: c.Tasks < MinTasks}
	d := &j.Difference
	if j.TooFewTasks || adjusted >= Alpha-tolerance || d.Value == 0 {
		d.Low, d.High = min(d.Low, 0), max(d.High, 0)
		return j
	}
	// Miettinen's test-based bound, which is off zero because the test rejected.
	nearBound := d.Value * (1 - zAlpha/zScore(adjusted))
	if d.Value > 0 {
		j.Verdict = Better
		if d.Low <= 0 {
			d.Low = nearBound
		}
	} else {
		j.Verdict = Worse
		if d.High >= 0 {
			d.High = nearBound
		}
	}
	return j
}

// Holm returns the p-values adjusted by Holm's step-down method, in the order given.
func Holm(pValues []float64) []float64 {
	order := make([]int, len(pValues))
	for i := range order {
		order[i] = i
	}
	slices.SortFunc(order, func(a, b int) int { return cmp.Compare(pValues[a], pValues[b]) })
	adjusted, highest := make([]float64, len(pValues)), 0.0
	for rank, i := range order {
		highest = max(highest, min(1, float64(len(pValues)-rank)*pValues[i]))
		adjusted[i] = highest
	}
	return adjusted
}
