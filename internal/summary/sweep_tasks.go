package summary

import (
	"cmp"
	"math"
	"slices"

	"cleanroom.dev/cleanroom/api/v1alpha1"
	"cleanroom.dev/cleanroom/internal/stats"
)

// sensitiveTasks asks for more than a gap between settings, which any flaky task shows by chance.
func (s sweep) sensitiveTasks() []v1alpha1.SensitiveTask {
	var sensitive []v1alpha1.SensitiveTask
	for task := range s.tightest().cells {
		graded := slices.DeleteFunc(slices.Clone(s.settings), func(v *variantTally) bool { return v.cells[task].graded == 0 })
		if len(graded) < 2 {
			continue
		}
		// Among equal rates, the tightest setting stays first and the most generous last.
		slices.SortStableFunc(graded, func(a, b *variantTally) int {
			return cmp.Compare(a.cells[task].count().Rate(), b.cells[task].count().Rate())
		})
		lowest, highest := graded[0], graded[len(graded)-1]
		low, high := &lowest.cells[task], &highest.cells[task]
		extremes := stats.Pair{A: low.count(), B: high.count()}
		hitMoreLimits := low.limitHits().Rate() > high.limitHits().Rate()
		if extremes.Difference() > 0 && (hitMoreLimits || stats.ExtremesDiffer(extremes, len(graded))) {
			sensitive = append(sensitive, v1alpha1.SensitiveTask{
				Task: lowest.plan.Tasks[task].Name, Lowest: lowest.settingRate(task), Highest: highest.settingRate(task),
			})
		}
	}
	slices.SortStableFunc(sensitive, func(a, b v1alpha1.SensitiveTask) int {
		return cmp.Compare(b.Highest.PassRate-b.Lowest.PassRate, a.Highest.PassRate-a.Lowest.PassRate)
	})
	return sensitive
}

func (v *variantTally) settingRate(task int) v1alpha1.SettingRate {
	c := &v.cells[task]
	return v1alpha1.SettingRate{Variant: v.Name, PassRate: c.count().Rate(), LimitEndings: c.limited}
}

// peak is a task's highest use under any setting, since a tight one caps what can be measured.
type peak struct {
	task   string
	memory int64
	cores  float32
	capped bool
}

func (s sweep) suggestions(sensitive []v1alpha1.SensitiveTask) []v1alpha1.ResourceSuggestion {
	generous := s.mostGenerous()
	var peaks []peak
	for task := range generous.cells {
		c := &generous.cells[task]
		p := peak{task: generous.plan.Tasks[task].Name, capped: c.limited > 0 || c.peakMemory == 0}
		for _, v := range s.settings {
			p.memory, p.cores = max(p.memory, v.cells[task].peakMemory), max(p.cores, v.cells[task].peakCores)
		}
		if p.memory > 0 {
			peaks = append(peaks, p)
		}
	}
	urgency := map[string]int{}
	for i, task := range sensitive {
		urgency[task.Task] = len(sensitive) - i
	}
	slices.SortStableFunc(peaks, func(a, b peak) int {
		return cmp.Or(cmp.Compare(urgency[b.task], urgency[a.task]), cmp.Compare(b.memory, a.memory))
	})
	suggestions := make([]v1alpha1.ResourceSuggestion, len(peaks))
	for i, p := range peaks {
		suggestions[i] = p.suggestion()
	}
	return suggestions
}

func (p peak) suggestion() v1alpha1.ResourceSuggestion {
	const (
		memoryStep, memoryHeadroom = 16 << 20, 1.5
		cpuStep, cpuHeadroom       = 50, 2
	)
	roundUp := func(amount, step float64) int64 { return int64(math.Ceil(min(amount, maxAmount)/step) * step) }
	memory := roundUp(float64(p.memory), memoryStep)
	s := v1alpha1.ResourceSuggestion{
		Task: p.task, AtLeast: p.capped,
		MemoryRequest: formatAmount("requests.memory", memory),
		MemoryLimit:   formatAmount("limits.memory", int64(memoryHeadroom*float64(memory))),
	}
	if cpu := roundUp(math.Round(1000*float64(p.cores)), cpuStep); cpu > 0 {
		s.CPURequest, s.CPULimit = formatAmount("requests.cpu", cpu), formatAmount("limits.cpu", cpuHeadroom*cpu)
	}
	return s
}
