package stats

import (
	"errors"
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/stat"
)

func TestIntervalReflectsTasksNotTrials(t *testing.T) {
	if got, want := must(sampleOf(50, 50, 0).PassRate()), Wilson(0.5, 2); got != want {
		t.Errorf("50/50 and 0/50 give %v, want %v", got, want)
	}
	if got, want := must(sampleOf(10, 10, 10, 10, 10, 10).PassRate()), Wilson(1, 5); got != want {
		t.Errorf("five perfect tasks give %v, want %v", got, want)
	}
}

func TestRateIsRoundedOnce(t *testing.T) {
	if got := sampleOf(10, 7, 8, 9).Rate(); got != 0.8 {
		t.Errorf("rate = %v", got)
	}
}

func TestWhatCannotBeComputedIsAbsent(t *testing.T) {
	present := func(_ float64, ok bool) bool { return ok }
	_, emptyRate := NewSample([]Count{{}}).PassRate()
	_, variance := singleTrials(5, 10).Variance()
	_, comparison := ComparePaired([]Pair{{A: Count{1, 1}}}, 1)
	_, cases := PairedCases(0.2, 1, Alpha, Power)
	for name, ok := range map[string]bool{
		"pass rate of nothing":         emptyRate,
		"variance at one trial":        variance,
		"comparison with no pair":      comparison,
		"cases for even odds":          cases,
		"pass@5 of two trials":         present(sampleOf(2, 1).PassAtK(5)),
		"pass^2 with one short task":   present(NewSample([]Count{{0, 1}, {5, 5}}).PassHatK(2)),
		"difference with five tasks":   present(sampleOf(10, 5, 5, 5, 5, 5).DetectableDifference()),
		"kappa when everything passes": present(Agreement{BothPass: 9}.CohenKappa()),
		"pi of nothing":                present(Agreement{}.ScottPi()),
		"precision of no calls":        present(Trajectory{Reference: []string{"grep"}}.Precision()),
	} {
		if ok {
			t.Errorf("%s is present", name)
		}
	}
}

func TestVarianceAndAdvice(t *testing.T) {
	decided, noisy := sampleOf(4, 4, 4, 4, 0, 0, 0), sampleOf(4, 2, 2, 2, 2, 2, 2)
	if got := must(decided.Variance()); got != (Variance{Between: 0.3}) || decided.MoreTrialsHelp() {
		t.Errorf("tasks that always or never pass: %+v", got)
	}
	if got := must(noisy.Variance()); got != (Variance{Within: 1.0 / 3, TrialShare: 1}) || !noisy.MoreTrialsHelp() {
		t.Errorf("tasks that pass half the time: %+v", got)
	}
	// 199 cases an arm tell 0.9 from 0.8.
	near(t, "detectable difference", must(singleTrials(179, 199).DetectableDifference()), 0.1, 0.001)
}

func TestBootstrapApproachesTheNormalInterval(t *testing.T) {
	s := singleTrials(400, 500)
	got, half := must(s.Bootstrap(1)), zAlpha*math.Sqrt(0.8*0.2/500)
	near(t, "low", got.Low, 0.8-half, 0.004)
	near(t, "high", got.High, 0.8+half, 0.004)
}

func TestResamplesHaveTheRightMoments(t *testing.T) {
	// Rare, common and middling values take each path of the binomial generator.
	for _, size := range []int{8, 40, 3000} {
		values := make([]float64, size)
		values[0], values[1] = -1, -0.5
		for i := size / 2; i < size; i++ {
			values[i] = 0.25
		}
		random, runs, sums := newRandom(1), equalRuns(values, size), make([]float64, 20000)
		for i := range sums {
			sums[i] = resampleSum(runs, size, random)
		}
		wantMean, wantVariance := stat.PopMeanVariance(values, nil)
		mean, variance := stat.MeanVariance(sums, nil)
		near(t, "mean", mean, wantMean*float64(size), 0.03*math.Sqrt(variance))
		near(t, "variance", variance, wantVariance*float64(size), 0.04*variance)
	}
}

func TestExtremesAllowForTheirPicking(t *testing.T) {
	pairs := slices.Repeat([]Pair{{Count{0, 1}, Count{1, 1}}}, 8)
	near(t, "p-value among four sides", must(CompareExtremes(pairs, 4, 1)).PValue, 6.0/128, 1e-12)
	if task := (Pair{Count{0, 4}, Count{4, 4}}); !ExtremesDiffer(task, 2) || ExtremesDiffer(task, 3) {
		t.Error("0/4 and 4/4 differ between two sides, and may be chance among three")
	}
}

func TestVerdicts(t *testing.T) {
	gained, lost, same := Pair{Count{0, 1}, Count{1, 1}}, Pair{Count{5, 5}, Count{4, 5}}, Pair{Count{5, 5}, Count{5, 5}}
	repeat := func(p Pair, tasks int) Comparison { return must(ComparePaired(slices.Repeat([]Pair{p}, tasks), 1)) }
	for _, c := range []struct {
		name   string
		family []Comparison
		want   Verdict
		method Method
		tooFew bool
	}{
		{"one task", []Comparison{repeat(Pair{Count{0, 50}, Count{50, 50}}, 1)}, Indistinguishable, MethodSignFlip, true},
		{"five gains", []Comparison{repeat(gained, 5)}, Indistinguishable, MethodMcNemar, true},
		{"six gains", []Comparison{repeat(gained, 6)}, Better, MethodMcNemar, false},
		{"six gains, corrected", []Comparison{repeat(gained, 6), repeat(same, 6)}, Indistinguishable, MethodMcNemar, false},
		{"ten small losses", []Comparison{repeat(lost, 10)}, Worse, MethodSignFlip, false},
		{"no change", []Comparison{repeat(same, 30)}, Indistinguishable, MethodSignFlip, false},
		{"five unshared tasks", []Comparison{must(CompareUnpaired(singleTrials(0, 5), singleTrials(50, 50)))}, Indistinguishable, MethodFisher, true},
		{"unshared tasks", []Comparison{must(CompareUnpaired(sampleOf(5, 0, 1, 0, 0, 1, 0), singleTrials(50, 50)))}, Better, MethodNewcombe, false},
	} {
		j := Judge(c.family)[0]
		if j.Verdict != c.want || j.Method != c.method || j.TooFewTasks != c.tooFew ||
			j.Difference.ExcludesZero() == (c.want == Indistinguishable) || j.Difference.High-j.Difference.Low < 0.1 {
			t.Errorf("%s: %+v", c.name, j)
		}
	}
}

// doubling returns tasks of 1, 2, 4... minutes with these passes of ten.
func doubling(passes ...int) []TimedTask {
	tasks := make([]TimedTask, len(passes))
	for i, passed := range passes {
		tasks[i] = TimedTask{Count{passed, 10}, math.Exp2(float64(i))}
	}
	return tasks
}

func TestTimeHorizon(t *testing.T) {
	smooth, err := TimeHorizon(doubling(10, 9, 7, 5, 3, 1, 0))
	if err != nil || smooth.High == 0 {
		t.Fatal(smooth, err)
	}
	near(t, "horizon", smooth.Minutes, 8, 1e-6)
	near(t, "symmetry of the bounds", smooth.Low*smooth.High, 64, 1e-3)

	separated, err := TimeHorizon(doubling(10, 10, 10, 10, 0, 0, 0, 0))
	if err != nil || separated.Low == 0 || separated.Low > 8 || separated.High < 16 {
		t.Errorf("the interval must span the gap from 8 to 16: %+v, %v", separated, err)
	}
	near(t, "separated horizon", separated.Minutes, math.Sqrt(8*16), 1e-6)

	for want, tasks := range map[error][]TimedTask{
		ErrTooFewLengths: doubling(10, 5, 0),
		ErrAboveLongest:  doubling(10, 10, 10, 10, 10, 10),
		ErrBelowShortest: doubling(3, 2, 1, 0, 0, 0),
		ErrNoDecline:     doubling(0, 2, 4, 6, 8, 10),
	} {
		if _, err := TimeHorizon(tasks); !errors.Is(err, want) {
			t.Errorf("got %v, want %v", err, want)
		}
	}
}

func BenchmarkLargeSuite(b *testing.B) {
	random := newRandom(1)
	counts, pairs, timed := make([]Count, 5000), make([]Pair, 5000), make([]TimedTask, 5000)
	for i := range counts {
		counts[i] = Count{random.IntN(11), 10}
		pairs[i] = Pair{counts[i], Count{random.IntN(11), 10}}
		timed[i] = TimedTask{counts[i], math.Exp2(float64(10-counts[i].Passed) + random.Float64())}
	}
	for name, run := range map[string]func(){
		"PassRate":      func() { NewSample(counts).PassRate() },
		"Bootstrap":     func() { NewSample(counts).Bootstrap(1) },
		"ComparePaired": func() { ComparePaired(pairs, 1) },
		"TimeHorizon":   func() { _, _ = TimeHorizon(timed) },
	} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				run()
			}
		})
	}
}
