package stats

import (
	"math"
	"math/big"
	"slices"

	"gonum.org/v1/gonum/stat/distuv"
)

// Method names the test behind a p-value.
type Method string

// The tests that a comparison may use.
const (
	MethodSignFlip Method = "SignFlip"
	MethodMcNemar  Method = "McNemar"
	MethodFisher   Method = "Fisher"
	MethodNewcombe Method = "Newcombe"
)

// Comparison is the evidence on one difference of pass rates, B minus A. Judge turns it into a verdict.
type Comparison struct {
	Difference Estimate
	PValue     float64
	Method     Method
	// Tasks is the number of pairs, or the size of the smaller side.
	Tasks int
	// Detectable is the smallest true difference that a paired comparison like this one finds with the usual Power,
	// or 0 when that is unknown or there is none.
	Detectable float64
}

// Pair is the results of one task on two sides.
type Pair struct {
	A, B Count
}

// Difference returns B's rate minus A's, rounded once so that equal differences are equal floats. Both need a trial.
func (p Pair) Difference() float64 {
	return float64(p.B.Passed*p.A.Trials-p.A.Passed*p.B.Trials) / float64(p.A.Trials*p.B.Trials)
}

// paired is the pairs that have trials on both sides.
type paired struct {
	a, b        Sample
	differences []float64 // sorted
	mean        float64
}

func newPaired(pairs []Pair) paired {
	differences := make([]float64, 0, len(pairs))
	a, b := make([]Count, 0, len(pairs)), make([]Count, 0, len(pairs))
	for _, pair := range pairs {
		if pair.A.Trials > 0 && pair.B.Trials > 0 {
			a, b, differences = append(a, pair.A), append(b, pair.B), append(differences, pair.Difference())
		}
	}
	slices.Sort(differences)
	p := paired{a: NewSample(a), b: NewSample(b), differences: differences}
	p.mean, _ = new(big.Rat).Sub(p.b.ExactRate(), p.a.ExactRate()).Float64()
	return p
}

// ComparePaired compares two sides on the tasks that have trials on both, unless there are none.
func ComparePaired(pairs []Pair, seed uint64) (Comparison, bool) {
	return comparePicked(pairs, 1, seed)
}

// CompareExtremes is ComparePaired for the two of several sides that were picked for lying farthest apart. Both the
// interval and the p-value allow for every pair that could have been picked, by Bonferroni's rule.
func CompareExtremes(pairs []Pair, sides int, seed uint64) (Comparison, bool) {
	return comparePicked(pairs, pairsAmong(sides), seed)
}

// ExtremesDiffer reports whether one task's lowest and highest results among several sides differ beyond chance.
func ExtremesDiffer(extremes Pair, sides int) bool {
	return Fisher(extremes.A, extremes.B)*pairsAmong(sides) < Alpha
}

func pairsAmong(sides int) float64 { return float64(max(1, sides*(sides-1)/2)) }

func comparePicked(pairs []Pair, candidates float64, seed uint64) (Comparison, bool) {
	p := newPaired(pairs)
	tasks := len(p.differences)
	if tasks == 0 {
		return Comparison{}, false
	}
	c := Comparison{
		Difference: Estimate{Value: p.mean, Low: -1, High: 1},
		PValue:     min(1, candidates*SignFlip(p.differences, seed)),
		Method:     MethodSignFlip,
		Tasks:      tasks,
	}
	if oneTrialEach(p.a, p.b) {
		c.Method = MethodMcNemar
	}
	if tasks == 1 {
		return c, true
	}
	standardError := p.standardError()
	t := distuv.StudentsT{Sigma: 1, Nu: float64(tasks - 1)}.Quantile(1 - Alpha/candidates/2)
	c.Difference = differenceWithin(p.mean, t*standardError, t*standardError)
	// However small the error, the test cannot reject until MinTasks tasks have moved by a trial each.
	detectable := max((t+zPower)*standardError, MinTasks*p.trialStep()/float64(tasks))
	if tasks >= MinTasks && detectable <= 1 {
		c.Detectable = detectable
	}
	return c, true
}

// standardError pads the observed squares, or sides that agree on every task would get an interval of no width. The
// padding is two tasks that flip outright when nothing moved, and falls toward the noise of single trials as more do.
func (p paired) standardError() float64 {
	squares, movement := 0.0, 0.0
	for _, d := range p.differences {
		squares += square(d - p.mean)
		movement += square(d)
	}
	step := p.trialStep()
	padding := 2 * (step + (1-step)/(1+movement))
	tasks := float64(len(p.differences))
	return math.Sqrt((squares + padding) / (tasks * (tasks + 1)))
}

// trialStep returns how far one trial moves a task's rate, on average.
func (p paired) trialStep() float64 { return (p.a.meanInverseTrials() + p.b.meanInverseTrials()) / 2 }

// CompareUnpaired compares two sides that ran different tasks, unless one is empty.
func CompareUnpaired(a, b Sample) (Comparison, bool) {
	if a.tasks == 0 || b.tasks == 0 {
		return Comparison{}, false
	}
	sizeA, sizeB := a.EffectiveSize(), b.EffectiveSize()
	c := Comparison{Difference: Newcombe(a.rate, sizeA, b.rate, sizeB), Tasks: min(a.tasks, b.tasks)}
	if oneTrialEach(a, b) {
		c.Method, c.PValue = MethodFisher, Fisher(a.pooled(), b.pooled())
		return c, true
	}
	// Plain Newcombe rejects too often here: the effective sizes are estimates, hence Student's t, and rates move in
	// steps, hence the continuity correction.
	within := func(deviate float64) Estimate {
		return hybrid(correctedWilson(a.rate, sizeA, deviate), correctedWilson(b.rate, sizeB, deviate))
	}
	student := distuv.StudentsT{Sigma: 1, Nu: float64(max(1, a.tasks+b.tasks-2))}
	// The p-value is the level at which the interval just reaches zero.
	const farthest = 38
	reach := boundary(0, farthest, func(deviate float64) bool { return within(deviate).ExcludesZero() })
	c.Method, c.Difference, c.PValue = MethodNewcombe, within(student.Quantile(1-Alpha/2)), 2*student.CDF(-reach)
	return c, true
}

func oneTrialEach(a, b Sample) bool {
	return a.pooled().Trials == a.tasks && b.pooled().Trials == b.tasks
}
