package summary

import (
	"strings"
	"testing"

	. "github.com/onsi/gomega"

	"cleanroom.dev/cleanroom/api/v1alpha1"
	"cleanroom.dev/cleanroom/internal/record"
)

func TestSweep(t *testing.T) {
	g := NewWithT(t)
	p := newPlan(t, 80, `{trials: 2, variants: [{name: free, unlimited: true}, {name: strict, headroom: 1}, {name: roomy, headroom: 3},
		{name: other, agent: {script: other}}]}`)
	all := strings.Repeat("P", 80)
	starved := strings.Repeat("O", 24) + "F" + strings.Repeat("P", 55)
	sweeps := play(p, byVariant(all, starved, all, all)).Summary(finished).Noise
	g.Expect(sweeps).To(HaveLen(1))
	n := sweeps[0]

	g.Expect(n.Varied).To(Equal([]string{"limits.cpu", "limits.memory"}))
	g.Expect(n.Settings).To(HaveExactElements(HaveField("Variant", "strict"), HaveField("Variant", "roomy"), HaveField("Variant", "free")))
	g.Expect(n.Settings[0].LimitEndingRate).To(HaveValue(Equal(0.3)))
	g.Expect(n.Shift.Verdict).To(Equal(v1alpha1.Better))
	g.Expect(n.Spread.Value).To(Equal(25.0 / 80))
	g.Expect(n.Spread.Low).To(BeNumerically("<", n.Shift.Difference.Low), "the extremes were picked after the fact")
	g.Expect(n.Summary).To(HavePrefix("Infra variables for this eval: going from strict (cpu request 100m, limit 100m;"))
	g.Expect(n.Summary).To(ContainSubstring("by +31.2 points (95% interval +20.7 to +41.8; Better; 80 tasks x 2 trials)"))
	g.Expect(n.Headroom).To(Equal(&v1alpha1.HeadroomFinding{
		Result: v1alpha1.HeadroomFound, Smallest: new(3.0), Margin: 0.05,
		Message: "headroom 3 scores within 0.05 of free; headroom 1 does not score within 0.05 of free",
	}))

	g.Expect(n.Omitted).To(Equal(v1alpha1.Omitted{"sensitiveTasks": 4, "suggestions": 30}), "a task that merely failed twice is not sensitive")
	g.Expect(n.SensitiveTasks[0]).To(Equal(v1alpha1.SensitiveTask{
		Task: "t00", Lowest: v1alpha1.SettingRate{Variant: "strict", LimitEndings: 2}, Highest: v1alpha1.SettingRate{Variant: "free", PassRate: 1},
	}))
	g.Expect(n.Suggestions[0]).To(Equal(v1alpha1.ResourceSuggestion{
		Task: "t00", MemoryRequest: "112Mi", MemoryLimit: "168Mi", CPURequest: "150m", CPULimit: "300m",
	}))
}

func TestHeadroomWithoutAnAnswer(t *testing.T) {
	g := NewWithT(t)
	p := newPlan(t, 10, "matrix: {headroom: [1, 3]}")
	g.Expect(play(p, always('P')).Summary(finished).Noise[0].Headroom.Result).To(Equal(v1alpha1.HeadroomCannotTell))
	g.Expect(play(p, byVariant("OOOOOOOOOO", "PPPPPPPPPP")).Summary(finished).Noise[0].Headroom.Result).To(Equal(v1alpha1.HeadroomNoneEnough))

	ungraded := play(p, always('E')).Summary(finished).Noise[0]
	g.Expect(ungraded.Spread).To(BeNil())
	g.Expect(ungraded.Summary).To(ContainSubstring("no task was graded"))
}

func TestNoSweepWithoutAnInfraDifference(t *testing.T) {
	s := play(newPlan(t, 6, "variants: [{name: a}, {name: b}]"), always('P')).Summary(finished)
	NewWithT(t).Expect(s.Noise).To(BeEmpty())
}

func TestSweepLineSaysWhatChanged(t *testing.T) {
	g := NewWithT(t)
	p := newPlan(t, 6, `matrix: {infraEnv: [{name: TOOL_TIMEOUT, values: ["1", "60"]}]}`)
	g.Expect(play(p, always('P')).Summary(finished).Noise[0].Summary).To(MatchRegexp(`TOOL_TIMEOUT=1\) to .*TOOL_TIMEOUT=60\)`))

	p = newPlan(t, 6, "variants: [{name: old}, {name: new, placement: {nodeSelector: {pool: new}}}]")
	onOwnPool := func(r *record.Record) { r.Infra.InstanceType = r.Variant + ".large" }
	g.Expect(play(p, always('P'), onOwnPool).Summary(finished).Noise[0].Summary).To(MatchRegexp(`from \(1 node, old.large.* to \(1 node, new.large`))
}
