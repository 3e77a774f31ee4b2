package stats

import (
	"cmp"
	"math/big"
	"slices"
)

// Count is the result of one task: how many of its trials passed.
type Count struct {
	Passed, Trials int
}

// Rate returns the share of trials that passed. The task must have a trial.
func (c Count) Rate() float64 { return float64(c.Passed) / float64(c.Trials) }

// Sample is the results of a set of tasks. It keeps only how many tasks had each result, in a fixed order, so that no
// figure depends on the order of the tasks, not even in its last bit.
type Sample struct {
	bins  []bin
	tasks int
	rate  float64
}

type bin struct {
	Count
	tasks int
}

// NewSample collects the tasks that have at least one trial.
func NewSample(counts []Count) Sample {
	var s Sample
	tasksWith := map[Count]int{}
	for _, count := range counts {
		if count.Trials > 0 {
			tasksWith[count]++
			s.tasks++
		}
	}
	if s.tasks == 0 {
		return s
	}
	s.bins = make([]bin, 0, len(tasksWith))
	for count, tasks := range tasksWith {
		s.bins = append(s.bins, bin{count, tasks})
	}
	slices.SortFunc(s.bins, func(a, b bin) int {
		return cmp.Or(cmp.Compare(a.Trials, b.Trials), cmp.Compare(a.Passed, b.Passed))
	})
	s.rate, _ = s.ExactRate().Float64()
	return s
}

// Tasks returns the number of tasks in the sample.
func (s Sample) Tasks() int { return s.tasks }

// Rate returns the mean of the tasks' own rates, rounded once; 0 for an empty sample.
func (s Sample) Rate() float64 { return s.rate }

// ExactRate returns the mean of the tasks' own rates as a fraction; 0 for an empty sample.
func (s Sample) ExactRate() *big.Rat {
	mean, passed := new(big.Rat), int64(0)
	for i, b := range s.bins {
		passed += int64(b.Passed) * int64(b.tasks)
		if i+1 == len(s.bins) || s.bins[i+1].Trials != b.Trials {
			mean.Add(mean, big.NewRat(passed, int64(b.Trials)*int64(s.tasks)))
			passed = 0
		}
	}
	return mean
}

// PassRate returns Rate with the Wilson interval on the effective sample size, unless the sample is empty.
func (s Sample) PassRate() (Estimate, bool) {
	if s.tasks == 0 {
		return Estimate{}, false
	}
	return Wilson(s.rate, s.EffectiveSize()), true
}

// EffectiveSize returns the number of independent trials that the sample is worth: between its tasks and its trials.
func (s Sample) EffectiveSize() float64 {
	tasks, trialVariance := float64(s.tasks), s.rate*(1-s.rate)
	if s.tasks < 2 {
		return tasks
	}
	return tasks / dispersion(s.rateVariance()*tasks, trialVariance*tasks, s.meanInverseTrials())
}

// dispersion returns the variance of a task's rate as a share of that of a single trial: 1 when a task's trials always
// agree, and floor when they are independent. Both variances are sums over tasks. The ratio is shrunk toward 1 when
// few tasks or a rate near 0 or 1 leave little to estimate it from, which is where the usual intervals collapse.
func dispersion(observed, singleTrial, floor float64) float64 {
	if singleTrial == 0 || floor == 1 {
		return 1
	}
	caution := 1 / (1 + 4*singleTrial)
	return caution + (1-caution)*clamp(observed/singleTrial, floor, 1)
}

// mean averages a figure of each task over a sample that is not empty.
func (s Sample) mean(of func(Count) float64) float64 {
	sum := 0.0
	for _, b := range s.bins {
		sum += float64(b.tasks) * of(b.Count)
	}
	return sum / float64(s.tasks)
}

func (s Sample) meanInverseTrials() float64 {
	return s.mean(func(c Count) float64 { return 1 / float64(c.Trials) })
}

// rateVariance returns the unbiased variance of the rates of two or more tasks.
func (s Sample) rateVariance() float64 {
	squares := s.mean(func(c Count) float64 { return square(c.Rate() - s.rate) })
	return squares * float64(s.tasks) / float64(s.tasks-1)
}

// pooled adds up all trials.
func (s Sample) pooled() Count {
	var total Count
	for _, b := range s.bins {
		total.Passed += b.Passed * b.tasks
		total.Trials += b.Trials * b.tasks
	}
	return total
}

func square(x float64) float64 { return x * x }
