package stats

import (
	"encoding/json"
	"math"
	"os"
	"testing"
)

// reference mirrors testdata/reference.json, which names its own sources.
type reference struct {
	Source   string
	Wilson   []struct{ Passed, N, Low, High float64 }
	Newcombe []struct {
		A, B      [2]float64
		Low, High float64
	}
	Fisher []struct {
		A, B [2]int
		P    float64
	}
	McNemar []struct {
		OnlyA, OnlyB int
		P            float64
	}
	SignFlip []struct {
		Differences []float64
		P           float64
	}
	Holm      []struct{ P, Adjusted []float64 }
	Agreement []struct {
		Agreement
		Kappa float64 `json:"cohenKappa"`
		Pi    float64 `json:"scottPi"`
	}
	WorkedExamples struct {
		Source  string
		PassAtK []struct {
			PassesOfFive      []int
			PassRate          *float64
			K                 int
			PassAtK, PassHatK float64
		}
		CasesPerArm []struct{ A, B, Alpha, Power, N float64 }
		PairedCases []struct{ Discordant, Odds, Alpha, Power, N float64 }
		Trajectory  []struct {
			Reference, Calls  []string
			InOrder           bool
			Precision, Recall float64
		}
	}
}

func loadReference(t *testing.T) reference {
	t.Helper()
	file, err := os.Open("testdata/reference.json")
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = file.Close() }()
	decoder := json.NewDecoder(file)
	decoder.DisallowUnknownFields() // so that no value goes unchecked
	var ref reference
	if err := decoder.Decode(&ref); err != nil {
		t.Fatal(err)
	}
	return ref
}

func near(t *testing.T, what string, got, want, within float64) {
	t.Helper()
	if math.IsNaN(got) || math.Abs(got-want) > within {
		t.Errorf("%s = %v, want %v", what, got, want)
	}
}

// must unwraps a figure that the test knows to exist.
func must[T any](value T, ok bool) T {
	if !ok {
		panic("the figure is absent")
	}
	return value
}

func sampleOf(trials int, passes ...int) Sample {
	counts := make([]Count, len(passes))
	for i, passed := range passes {
		counts[i] = Count{passed, trials}
	}
	return NewSample(counts)
}

func singleTrials(passed, tasks int) Sample {
	passes := make([]int, tasks)
	for i := range passed {
		passes[i] = 1
	}
	return sampleOf(1, passes...)
}

func TestReferenceIntervals(t *testing.T) {
	ref := loadReference(t)
	for _, c := range ref.Wilson {
		got := must(singleTrials(int(c.Passed), int(c.N)).PassRate())
		near(t, "Wilson low", got.Low, c.Low, 1e-12)
		near(t, "Wilson high", got.High, c.High, 1e-12)
	}
	for _, c := range ref.Newcombe {
		got := must(CompareUnpaired(singleTrials(int(c.A[0]), int(c.A[1])), singleTrials(int(c.B[0]), int(c.B[1]))))
		near(t, "Newcombe low", got.Difference.Low, c.Low, 1e-12)
		near(t, "Newcombe high", got.Difference.High, c.High, 1e-12)
	}
}

func TestReferenceTests(t *testing.T) {
	ref := loadReference(t)
	for _, c := range ref.Fisher {
		got := must(CompareUnpaired(singleTrials(c.A[0], c.A[1]), singleTrials(c.B[0], c.B[1])))
		near(t, "Fisher", got.PValue, c.P, c.P*1e-9)
	}
	for _, c := range ref.McNemar {
		near(t, "McNemar", McNemar(c.OnlyA, c.OnlyB), c.P, c.P*1e-9)
	}
	for _, c := range ref.SignFlip {
		near(t, "sign flip", SignFlip(c.Differences, 1), c.P, 1e-12)
	}
	for _, c := range ref.Holm {
		for i, got := range Holm(c.P) {
			near(t, "Holm", got, c.Adjusted[i], 1e-12)
		}
	}
	for _, c := range ref.Agreement {
		near(t, "Cohen's kappa", must(c.CohenKappa()), c.Kappa, 1e-12)
		near(t, "Scott's pi", must(c.ScottPi()), c.Pi, 1e-12)
	}
}

func TestReferenceWorkedExamples(t *testing.T) {
	const asPrinted = 0.005
	ref := loadReference(t).WorkedExamples
	for _, c := range ref.PassAtK {
		s := sampleOf(5, c.PassesOfFive...)
		near(t, "pass@k", must(s.PassAtK(c.K)), c.PassAtK, asPrinted)
		near(t, "pass^k", must(s.PassHatK(c.K)), c.PassHatK, asPrinted)
		if c.PassRate != nil {
			near(t, "pass rate", s.Rate(), *c.PassRate, asPrinted)
		}
	}
	for _, c := range ref.CasesPerArm {
		near(t, "cases per arm", float64(must(CasesPerArm(c.A, c.B, c.Alpha, c.Power))), c.N, 0)
	}
	for _, c := range ref.PairedCases {
		near(t, "paired cases", float64(must(PairedCases(c.Discordant, c.Odds, c.Alpha, c.Power))), c.N, 0)
	}
	for _, c := range ref.Trajectory {
		trajectory := Trajectory{c.Reference, c.Calls}
		near(t, "precision", must(trajectory.Precision()), c.Precision, asPrinted)
		near(t, "recall", must(trajectory.Recall()), c.Recall, asPrinted)
		if trajectory.InOrder() != c.InOrder {
			t.Errorf("%v in order = %v", c.Calls, !c.InOrder)
		}
	}
}
