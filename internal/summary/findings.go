package summary

import (
	"cleanroom.dev/cleanroom/api/v1alpha1"
	"cleanroom.dev/cleanroom/internal/stats"
)

const saturatedRate = 0.95

func (v *variantTally) taskFindings(passes stats.Sample, omitted *v1alpha1.Omitted) v1alpha1.TaskFindings {
	f := v1alpha1.TaskFindings{Graded: int32(passes.Tasks()), Saturated: passes.Rate() >= saturatedRate}
	var flaky, neverPassing []string
	for i := range v.cells {
		switch c := &v.cells[i]; {
		case c.graded == 0:
		case c.passed == c.graded:
			f.AlwaysPassing++
		case c.passed == 0:
			neverPassing = append(neverPassing, v.plan.Tasks[i].Name)
		default:
			flaky = append(flaky, v.plan.Tasks[i].Name)
		}
	}
	f.Flaky, f.FlakyNames = int32(len(flaky)), keep(flaky, maxTaskNames, omitted, "flakyNames")
	f.NeverPassing, f.NeverPassingNames = int32(len(neverPassing)), keep(neverPassing, maxTaskNames, omitted, "neverPassingNames")
	return f
}

func precision(passes stats.Sample) *v1alpha1.Precision {
	if passes.Tasks() == 0 {
		return nil
	}
	variance, ok := passes.Variance()
	p := &v1alpha1.Precision{
		EffectiveTrials:      passes.EffectiveSize(),
		BetweenTaskVariance:  optional(variance.Between, ok),
		WithinTaskVariance:   optional(variance.Within, ok),
		DetectableDifference: optional(passes.DetectableDifference()),
		Advice:               v1alpha1.AdviceMoreTasks,
	}
	if passes.MoreTrialsHelp() {
		p.Advice = v1alpha1.AdviceMoreTrials
	}
	return p
}

func (v *variantTally) timeHorizon() *v1alpha1.TimeHorizon {
	var timed []stats.TimedTask
	for i := range v.cells {
		if minutes := v.plan.Tasks[i].Spec.HumanMinutes; minutes > 0 {
			timed = append(timed, stats.TimedTask{Count: v.cells[i].count(), Minutes: minutes})
		}
	}
	if len(timed) == 0 {
		return nil
	}
	h, err := stats.TimeHorizon(timed)
	if err != nil {
		return &v1alpha1.TimeHorizon{Message: "no estimate: " + err.Error()}
	}
	horizon := &v1alpha1.TimeHorizon{Minutes: &h.Minutes, LowMinutes: optional(h.Low, h.Low > 0), HighMinutes: optional(h.High, h.High > 0)}
	if h.Low == 0 && h.High == 0 {
		horizon.Message = "do not quote this: the data bound it on neither side, and length may not matter at all"
	}
	return horizon
}
