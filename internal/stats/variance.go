package stats

import "math"

// Variance splits the variance of a trial's outcome by its source.
type Variance struct {
	// Between is the variance of the tasks' true pass rates.
	Between float64
	// Within is the mean variance of repeated trials of one task.
	Within float64
	// TrialShare is the share of the pass rate's variance that more trials would remove. The rest needs more tasks.
	TrialShare float64
}

// Variance estimates the components by the method of moments. It needs two tasks, and a task with two trials.
func (s Sample) Variance() (Variance, bool) {
	within, repeated := 0.0, 0
	for _, b := range s.bins {
		if b.Trials > 1 {
			within += float64(b.tasks) * b.Rate() * (1 - b.Rate()) * float64(b.Trials) / float64(b.Trials-1)
			repeated += b.tasks
		}
	}
	if s.tasks < 2 || repeated == 0 {
		return Variance{}, false
	}
	v := Variance{Within: within / float64(repeated)}
	trialNoise := v.Within * s.meanInverseTrials()
	v.Between = max(0, s.rateVariance()-trialNoise)
	if trialNoise > 0 {
		v.TrialShare = trialNoise / (v.Between + trialNoise)
	}
	return v, true
}

// MoreTrialsHelp reports whether noise between trials is the larger part of the error. Trial for trial, a new task
// never helps less than a repeat, but repeats need no authoring. Below MinTasks only tasks help.
func (s Sample) MoreTrialsHelp() bool {
	v, ok := s.Variance()
	return ok && s.tasks >= MinTasks && v.TrialShare > 0.5
}

// DetectableDifference returns the smallest change in the pass rate that a second run of this size would detect with
// the usual Power, in the direction that has more room. It takes no credit for pairing, whose gain depends on the other
// side. It is absent when no change could be detected.
func (s Sample) DetectableDifference() (float64, bool) {
	if s.tasks < MinTasks {
		return 0, false
	}
	from, size := min(s.rate, 1-s.rate), s.EffectiveSize()
	detected := func(to float64) bool { return casesPerArm(from, to, zAlpha, zPower) <= size }
	if !detected(1) {
		return 0, false
	}
	return math.Abs(boundary(1, from, detected) - from), true
}
