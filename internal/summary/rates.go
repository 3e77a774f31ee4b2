package summary

import (
	"cleanroom.dev/cleanroom/api/v1alpha1"
	"cleanroom.dev/cleanroom/internal/stats"
)

// maxListedK is the last k of the unbroken series. The run's own number of trials follows it.
const maxListedK = 10

// rates scores some tasks, given their sample and their totals. Every task has the same planned trials, so the worst
// and best cases as means over tasks are plain shares of those.
func (v *variantTally) rates(passes stats.Sample, passed, failed, tasks int) v1alpha1.Rates {
	planned := max(1, tasks*v.plan.Trials)
	r := v1alpha1.Rates{
		PassRate:  estimate(passes.PassRate()),
		WorstCase: float64(passed) / float64(planned),
		BestCase:  float64(planned-failed) / float64(planned),
	}
	addK := func(k int) {
		if at, ok := passes.PassAtK(k); ok {
			hat, _ := passes.PassHatK(k)
			r.PassAtK = append(r.PassAtK, v1alpha1.RateAtK{K: int32(k), Value: at})
			r.PassHatK = append(r.PassHatK, v1alpha1.RateAtK{K: int32(k), Value: hat})
		}
	}
	for k := 1; k <= maxListedK; k++ {
		addK(k)
	}
	if v.plan.Trials > maxListedK {
		addK(v.plan.Trials)
	}
	return r
}
