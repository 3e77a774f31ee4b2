package summary

import (
	"testing"

	. "github.com/onsi/gomega"

	"cleanroom.dev/cleanroom/api/v1alpha1"
	"cleanroom.dev/cleanroom/internal/record"
)

func TestSuggestions(t *testing.T) {
	type suggestion = v1alpha1.ResourceSuggestion
	brief := record.Measured{AgentSeconds: 0.002, CPUSeconds: 0.013, PeakMemoryBytes: 10 << 20, Periods: 1, ThrottledPeriods: 1}
	throttledAt := func(cores float64) record.Measured {
		return record.Measured{AgentSeconds: 10, CPUSeconds: 10 * cores, PeakMemoryBytes: 10 << 20, Periods: 100, ThrottledPeriods: 98}
	}
	free := record.Measured{AgentSeconds: 10, CPUSeconds: 2, PeakMemoryBytes: 10 << 20, Periods: 100}
	for _, c := range []struct {
		name, tightResult, roomyResult string
		tight, roomy                   record.Measured
		want                           suggestion
	}{
		{"a brief agent", "P", "P", brief, brief,
			suggestion{MemoryRequest: "16Mi", MemoryLimit: "24Mi", CPURequest: "50m", CPULimit: "100m"}},
		{"throttled only when tight", "P", "P", throttledAt(0.1), free,
			suggestion{MemoryRequest: "16Mi", MemoryLimit: "24Mi", CPURequest: "200m", CPULimit: "400m"}},
		{"throttled everywhere", "P", "P", throttledAt(0.1), throttledAt(0.3),
			suggestion{MemoryRequest: "16Mi", MemoryLimit: "24Mi", CPURequest: "300m", CPULimit: "600m", AtLeast: true}},
		{"killed everywhere with the runner", "O", "O", record.Measured{}, record.Measured{},
			suggestion{MemoryRequest: "192Mi", MemoryLimit: "288Mi", AtLeast: true}},
		{"killed above the peak of the trial that lived", "O", "P", record.Measured{}, free,
			suggestion{MemoryRequest: "64Mi", MemoryLimit: "96Mi", CPURequest: "200m", CPULimit: "400m", AtLeast: true}},
	} {
		t.Run(c.name, func(t *testing.T) {
			p := newPlan(t, 1, "variants: [{name: tight, headroom: 1}, {name: roomy, headroom: 3}]")
			tally := play(p, byVariant(c.tightResult, c.roomyResult), func(r *record.Record) {
				r.Measured = map[string]record.Measured{"tight": c.tight, "roomy": c.roomy}[r.Variant]
			})
			c.want.Task = "t00"
			NewWithT(t).Expect(tally.Summary(finished).Noise[0].Suggestions).To(ConsistOf(c.want))
		})
	}
}

func TestBriefAgentsHaveNoMeasuredCores(t *testing.T) {
	tally := play(newPlan(t, 1, "{}"), always('P'), func(r *record.Record) { r.Measured.AgentSeconds, r.Measured.CPUSeconds = 0.002, 0.013 })
	NewWithT(t).Expect(tally.Summary(finished).Variants[0].Infra.Measured.CPUCores).To(BeNil())
}
