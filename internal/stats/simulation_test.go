//go:build !race

// The simulations use one goroutine, so the race detector would only make them ten times slower.

package stats

import (
	"flag"
	"fmt"
	"math"
	"math/rand/v2"
	"testing"

	"gonum.org/v1/gonum/stat/distuv"
)

var scale = flag.Int("scale", 1, "multiplies the simulated runs in each cell")

// cell is one kind of suite: its tasks' true rates follow a Beta distribution with this mean and concentration.
type cell struct {
	tasks, trials       int
	rate, concentration float64
	uneven              bool // each task keeps from one to all of its trials
}

type scenario struct {
	name  string
	cells []cell
}

func product(tasks, trials []int, rates, concentrations []float64, uneven bool) []cell {
	var cells []cell
	for _, t := range tasks {
		for _, n := range trials {
			for _, rate := range rates {
				for _, concentration := range concentrations {
					cells = append(cells, cell{t, n, rate, concentration, uneven})
				}
			}
		}
	}
	return cells
}

var (
	onGrid  = scenario{"grid", product([]int{5, 10, 30, 100}, []int{1, 5, 10}, []float64{0.5, 0.8, 0.95}, []float64{0.5, 2, 20}, false)}
	offGrid = scenario{"off grid", product([]int{3, 7, 15, 60}, []int{2, 3, 20}, []float64{0.1, 0.35, 0.7, 0.9}, []float64{0.2, 1, 8}, false)}
	uneven  = scenario{"uneven", product([]int{5, 10, 30, 100}, []int{5, 10}, []float64{0.5, 0.8, 0.95}, []float64{0.5, 2, 20}, true)}
)

func (c cell) drawRate(random *rand.Rand) float64 {
	return distuv.Beta{Alpha: c.rate * c.concentration, Beta: (1 - c.rate) * c.concentration, Src: random}.Rand()
}

func (c cell) drawCount(random *rand.Rand, rate float64) Count {
	count := Count{Trials: c.trials}
	if c.uneven {
		count.Trials = 1 + random.IntN(c.trials)
	}
	for range count.Trials {
		if random.Float64() < rate {
			count.Passed++
		}
	}
	return count
}

func (c cell) drawSample(random *rand.Rand) Sample {
	counts := make([]Count, c.tasks)
	for i := range counts {
		counts[i] = c.drawCount(random, c.drawRate(random))
	}
	return NewSample(counts)
}

// drawPaired judges a side A against a side B whose true rate on each task is change(A's).
func (c cell) drawPaired(random *rand.Rand, change func(rate float64) float64) Judgement {
	pairs := make([]Pair, c.tasks)
	for i := range pairs {
		rate := c.drawRate(random)
		pairs[i] = Pair{c.drawCount(random, rate), c.drawCount(random, change(rate))}
	}
	return Judge([]Comparison{must(ComparePaired(pairs, 1))})[0]
}

// frequency is how often something happened: over all cells, and in the cells where it did least and most.
type frequency struct {
	mean, least, most float64
}

func (s scenario) simulate(t *testing.T, runs int, happens func(cell, *rand.Rand) bool) frequency {
	t.Helper()
	if testing.Short() {
		t.Skip("simulation")
	}
	f := frequency{least: 1}
	for i, c := range s.cells {
		random, count := newRandom(uint64(i)), 0
		for range runs {
			if happens(c, random) {
				count++
			}
		}
		share := float64(count) / float64(runs)
		f = frequency{f.mean + share/float64(len(s.cells)), min(f.least, share), max(f.most, share)}
	}
	return f
}

func (e Estimate) covers(truth float64) bool { return e.Low <= truth && truth <= e.High }

func percent(share float64) string { return fmt.Sprintf("%.1f%%", 100*share) }

func TestSimulatedPassRateCoverage(t *testing.T) {
	runs := 1000 * *scale
	for _, s := range []scenario{onGrid, offGrid, uneven} {
		width := 0.0
		f := s.simulate(t, runs, func(c cell, random *rand.Rand) bool {
			e := must(c.drawSample(random).PassRate())
			width += (e.High - e.Low) / float64(runs*len(s.cells))
			return e.covers(c.rate)
		})
		t.Logf("%-8s %d cells: coverage %s, worst cell %s, mean width %.3f", s.name, len(s.cells), percent(f.mean), percent(f.least), width)
		if f.mean < 0.95 || f.least < 0.90 || (s.name == onGrid.name && width > 0.32) {
			t.Errorf("%s misses a target", s.name)
		}
	}
}

func TestSimulatedFalseVerdicts(t *testing.T) {
	runs := 400 * *scale
	samePaired := func(c cell, random *rand.Rand) Judgement {
		return c.drawPaired(random, func(rate float64) float64 { return rate })
	}
	for _, design := range []struct {
		name     string
		scenario scenario
		draw     func(cell, *rand.Rand) Judgement
	}{
		{"paired", onGrid, samePaired},
		{"paired", uneven, samePaired},
		{"paired, rates redrawn", onGrid, func(c cell, random *rand.Rand) Judgement {
			return c.drawPaired(random, func(float64) float64 { return c.drawRate(random) })
		}},
	} {
		runs := runs
		if design.scenario.name == uneven.name {
			runs /= 2 // these need the slow paths of the test
		}
		f := design.scenario.simulate(t, runs, func(c cell, random *rand.Rand) bool {
			return design.draw(c, random).Verdict != Indistinguishable
		})
		t.Logf("%-21s %-6s %d runs a cell: false verdicts %s, worst cell %s", design.name, design.scenario.name, runs, percent(f.mean), percent(f.most))
		samplingError := math.Sqrt(Alpha * (1 - Alpha) / float64(runs))
		if f.mean > Alpha || f.most > Alpha+3*samplingError {
			t.Errorf("%s gives too many false verdicts", design.name)
		}
	}
}

// The unpaired test is an approximation, so it gets no allowance for sampling error: each cell must stay under Alpha.
func TestSimulatedUnpairedFalseVerdicts(t *testing.T) {
	runs := max(4000, 1000**scale)
	for _, s := range []scenario{onGrid, uneven} {
		f := s.simulate(t, runs, func(c cell, random *rand.Rand) bool {
			return Judge([]Comparison{must(CompareUnpaired(c.drawSample(random), c.drawSample(random)))})[0].Verdict != Indistinguishable
		})
		t.Logf("%-6s %d runs a cell: false verdicts %s, worst cell %s", s.name, runs, percent(f.mean), percent(f.most))
		if f.most > Alpha {
			t.Errorf("%s gives too many false verdicts", s.name)
		}
	}
}

func TestSimulatedDifferenceCoverage(t *testing.T) {
	const loss = 0.2
	runs := 200 * *scale
	for _, effect := range []struct {
		name   string
		change func(*rand.Rand, float64) float64
	}{
		{"every task loses a fifth", func(_ *rand.Rand, rate float64) float64 { return rate * (1 - loss) }},
		{"a fifth of tasks break", func(random *rand.Rand, rate float64) float64 {
			if random.Float64() < loss {
				return 0
			}
			return rate
		}},
	} {
		f := onGrid.simulate(t, runs, func(c cell, random *rand.Rand) bool {
			j := c.drawPaired(random, func(rate float64) float64 { return effect.change(random, rate) })
			return j.Difference.covers(-loss * c.rate)
		})
		t.Logf("%-24s: coverage %s, worst cell %s", effect.name, percent(f.mean), percent(f.least))
		if f.mean < 0.95 || f.least < 0.88 {
			t.Errorf("the interval covers too rarely when %s", effect.name)
		}
	}
}

func TestSimulatedHorizonCoverage(t *testing.T) {
	const trueMinutes = 30
	runs := 100 * *scale
	suites := scenario{"horizon", product([]int{10, 40}, []int{1, 8}, []float64{0.5}, []float64{1, 20}, false)}
	f := suites.simulate(t, runs, func(c cell, random *rand.Rand) bool {
		for {
			tasks := make([]TimedTask, c.tasks)
			for i := range tasks {
				doublings := 10*random.Float64() - 5
				c.rate = logistic(-0.8 * doublings)
				tasks[i] = TimedTask{c.drawCount(random, c.drawRate(random)), trueMinutes * math.Exp2(doublings)}
			}
			if h, err := TimeHorizon(tasks); err == nil {
				return h.Low <= trueMinutes && (h.High == 0 || trueMinutes <= h.High)
			}
		}
	})
	t.Logf("time horizon: coverage %s, worst cell %s", percent(f.mean), percent(f.least))
	if f.mean < 0.93 {
		t.Error("the interval covers too rarely")
	}
}
