package summary

import (
	"cmp"
	"math"
	"slices"

	"cleanroom.dev/cleanroom/api/v1alpha1"
)

// peak is a task's highest use under any setting, since a tight one caps what can be measured.
type peak struct {
	task   string
	memory int64
	cores  float32
	capped bool
}

func (s sweep) peak(task int) peak {
	generous := &s.mostGenerous().cells[task]
	p := peak{task: s.mostGenerous().plan.Tasks[task].Name}
	var killedAt int64
	for _, v := range s.settings {
		d := &v.cells[task].demand
		p.memory, p.cores, killedAt = max(p.memory, d.memory), max(p.cores, d.cores), max(killedAt, d.killedAt)
	}
	// Settings are ordered by memory first, so the one that shows the most CPU use need not be the last.
	throttled := slices.ContainsFunc(s.settings, func(v *variantTally) bool {
		d := &v.cells[task].demand
		return d.throttled && d.cores == p.cores
	})
	p.capped = generous.limited > 0 || generous.demand.memory == 0 || killedAt == p.memory || throttled
	return p
}

func (s sweep) suggestions(sensitive []v1alpha1.SensitiveTask) []v1alpha1.ResourceSuggestion {
	var peaks []peak
	for task := range s.mostGenerous().cells {
		if p := s.peak(task); p.memory > 0 {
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
