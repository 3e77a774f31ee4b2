package stats

import (
	"flag"
	"math"
	"os"
	"reflect"
	"testing"

	"pgregory.net/rapid"
)

// TestMain fixes rapid's seed, which -rapid.seed still overrides.
func TestMain(m *testing.M) {
	if err := flag.Set("rapid.seed", "1"); err != nil {
		panic(err)
	}
	os.Exit(m.Run())
}

var (
	anyCount = rapid.Custom(func(t *rapid.T) Count {
		trials := rapid.IntRange(1, 12).Draw(t, "trials")
		return Count{rapid.IntRange(0, trials).Draw(t, "passed"), trials}
	})
	anyCounts = rapid.SliceOfN(anyCount, 1, 30)
	anyPair   = rapid.Custom(func(t *rapid.T) Pair { return Pair{anyCount.Draw(t, "a"), anyCount.Draw(t, "b")} })
)

func ordered(t *rapid.T, what string, values ...float64) {
	for i, value := range values {
		if math.IsNaN(value) || math.IsInf(value, 0) || (i > 0 && values[i-1] > value) {
			t.Fatalf("%s is out of order: %v", what, values)
		}
	}
}

func TestRatesStayInOrder(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		s := NewSample(anyCounts.Draw(t, "counts"))
		e := must(s.PassRate())
		ordered(t, "pass rate", 0, e.Low, e.Value, e.High, 1)
		ordered(t, "width", 0.01, e.High-e.Low)
		ordered(t, "effective size", float64(s.tasks), s.EffectiveSize()+tolerance, float64(s.pooled().Trials)+2*tolerance)
		if b, ok := s.Bootstrap(1); ok {
			ordered(t, "bootstrap", 0, b.Low, b.Value, b.High, 1)
		}
		if v, ok := s.Variance(); ok {
			ordered(t, "trial share", 0, v.TrialShare, 1)
		}
		hat, at := e.Value, e.Value
		for k := 1; k <= s.MaxK(); k++ {
			nextHat, nextAt := must(s.PassHatK(k)), must(s.PassAtK(k))
			ordered(t, "pass^k, rate, pass@k", 0, nextHat, hat, e.Value, at, nextAt, 1)
			hat, at = nextHat, nextAt
		}
	})
}

func TestOrderOfTasksIsIrrelevant(t *testing.T) {
	type figures struct {
		sample     Sample
		bootstrap  Estimate
		comparison Comparison
		horizon    Horizon
	}
	compute := func(pairs []Pair) (f figures) {
		var counts []Count
		var timed []TimedTask
		for _, p := range pairs {
			counts, timed = append(counts, p.A), append(timed, TimedTask{p.A, float64(p.B.Trials)})
		}
		f.sample, f.comparison = NewSample(counts), must(ComparePaired(pairs, 1))
		f.bootstrap, _ = PairedBootstrap(pairs, 1)
		f.horizon, _ = TimeHorizon(timed)
		return f
	}
	rapid.Check(t, func(t *rapid.T) {
		pairs := rapid.SliceOfN(anyPair, 1, 14).Draw(t, "pairs")
		if a, b := compute(pairs), compute(rapid.Permutation(pairs).Draw(t, "shuffled")); !reflect.DeepEqual(a, b) {
			t.Fatalf("%+v != %+v", a, b)
		}
	})
}

func TestVerdictsAgreeWithTheirIntervals(t *testing.T) {
	anyComparison := rapid.Custom(func(t *rapid.T) Comparison {
		pairs := rapid.SliceOfN(anyPair, 1, 14).Draw(t, "pairs")
		// Random pairs alone would almost never differ.
		for i := range rapid.IntRange(0, len(pairs)).Draw(t, "improved") {
			pairs[i].B.Passed = pairs[i].B.Trials
		}
		if rapid.Bool().Draw(t, "reversed") {
			for i, p := range pairs {
				pairs[i] = Pair{p.B, p.A}
			}
		}
		if rapid.Bool().Draw(t, "paired") {
			return must(ComparePaired(pairs, 1))
		}
		p := newPaired(pairs)
		return must(CompareUnpaired(p.a, p.b))
	})
	rapid.Check(t, func(t *rapid.T) {
		for _, j := range Judge(rapid.SliceOfN(anyComparison, 1, 4).Draw(t, "family")) {
			d := j.Difference
			ordered(t, "difference", -1, d.Low, d.Value, d.High, 1)
			ordered(t, "p-values", 0, j.PValue, j.AdjustedPValue, 1)
			significant := j.AdjustedPValue < Alpha-tolerance && j.Tasks >= MinTasks
			if (j.Verdict == Better) != (d.Low > 0) || (j.Verdict == Worse) != (d.High < 0) || significant != d.ExcludesZero() {
				t.Fatalf("contradiction: %+v", j)
			}
		}
	})
}

func TestSignFlipPathsAgree(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		var differences, sizes []float64
		sum := 0.0
		for _, pair := range rapid.SliceOfN(anyPair, 1, 8).Draw(t, "pairs") {
			d := pair.Difference()
			differences, sizes, sum = append(differences, d), append(sizes, math.Abs(d)), sum+d
		}
		threshold := math.Abs(sum) - tolerance
		want := flipEveryWay(sizes, 0, threshold)
		ordered(t, "exact", want-1e-12, SignFlip(differences, 1), want+1e-12)
		ordered(t, "sampled", want-0.02, flipAtRandom(sizes, threshold, 1), want+0.02)
	})
}

func TestHorizonIsFiniteAndOrdered(t *testing.T) {
	anyTask := rapid.Custom(func(t *rapid.T) TimedTask {
		return TimedTask{anyCount.Draw(t, "count"), rapid.Float64Range(0, 1e6).Draw(t, "minutes")}
	})
	rapid.Check(t, func(t *rapid.T) {
		if h, err := TimeHorizon(rapid.SliceOfN(anyTask, 6, 20).Draw(t, "tasks")); err == nil {
			ordered(t, "lower bound", 0, h.Low, h.Minutes)
			if h.High != 0 {
				ordered(t, "upper bound", h.Minutes, h.High)
			}
		}
	})
}
