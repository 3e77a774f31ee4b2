package summary

import (
	"testing"

	. "github.com/onsi/gomega"

	"cleanroom.dev/cleanroom/api/v1alpha1"
	"cleanroom.dev/cleanroom/internal/record"
)

func TestComparisonsWithTheFirst(t *testing.T) {
	g := NewWithT(t)
	p := newPlan(t, 10, `variants: [{name: old}, {name: new, agent: {script: new}}, {name: twin},
		{name: both, agent: {script: new}, timeout: 5}, {name: broken}]`)
	s := play(p, byVariant("FFFFFFFFPP", "PPPPPPPPPE", "FFFFFFFPFP", "PPPPPPFFPP", "EEEEEEEEEE")).Summary(finished)
	better, twin, both, broken := s.Comparisons[0], s.Comparisons[1], s.Comparisons[2], s.Comparisons[3]

	g.Expect([]string{better.Variant, better.Against, better.Test, string(better.Verdict)}).To(Equal([]string{"new", "old", "McNemar", "Better"}))
	g.Expect(better.Difference.Value).To(Equal(8.0 / 9))
	g.Expect(better.AdjustedPValue).To(HaveValue(BeNumerically("~", 3.0/128, 1e-12)))
	g.Expect(better.Tasks.Ungraded).To(BeEquivalentTo(1))
	g.Expect(better.Confounded).To(BeFalse())

	g.Expect(twin.Verdict).To(Equal(v1alpha1.Indistinguishable))
	g.Expect(twin.Tasks).To(Equal(v1alpha1.ComparedTasks{
		Paired: 10, Improved: 1, Regressed: 1, ImprovedNames: []string{"t07"}, RegressedNames: []string{"t08"},
	}))

	g.Expect(both.PValue).To(HaveValue(BeNumerically("<", 0.05)))
	g.Expect(both.Verdict).To(Equal(v1alpha1.Indistinguishable), "Holm's correction")
	g.Expect(both.Difference.Low).To(BeNumerically("<=", 0))
	g.Expect(both.Message).To(Equal("confounded: the agent differs along with timeout"))

	g.Expect(broken.Difference).To(BeNil())
	g.Expect(broken.Verdict).To(BeEmpty())
}

func TestOneTaskAllowsNoVerdict(t *testing.T) {
	c := play(newPlan(t, 1, "{trials: 50, variants: [{name: a}, {name: b}]}"), byVariant("F", "P")).Summary(finished).Comparisons[0]
	g := NewWithT(t)
	g.Expect(c.Verdict).To(Equal(v1alpha1.Indistinguishable))
	g.Expect(c.Difference).To(Equal(&v1alpha1.Estimate{Value: 1, Low: -1, High: 1}))
	g.Expect(c.Message).To(HavePrefix("too few tasks"))
}

func TestBaselinePairsByDigest(t *testing.T) {
	g := NewWithT(t)
	baseline := play(newPlan(t, 10, "variants: [{name: first}, {name: b}]"), always('P'))
	p := newPlan(t, 9, "variants: [{name: a}, {name: b}]", func(i int, task *v1alpha1.EvalTask) {
		switch i {
		case 0:
			task.Spec.Instruction = "reworded"
		case 1:
			task.Name = "renamed"
		case 2:
			task.Name, task.Spec.Instruction = "added", "added"
		}
	})
	comparisons := play(p, always('F')).Summary(Progress{Finished: true, Baseline: baseline}).Comparisons
	g.Expect(comparisons).To(HaveLen(3))
	a, b := comparisons[1], comparisons[2]
	g.Expect([]string{a.Baseline, a.Against, b.Against}).To(Equal([]string{"run", "first", "b"}))
	g.Expect(a.Verdict).To(Equal(v1alpha1.Worse))
	a.Tasks.RegressedNames = nil
	g.Expect(a.Tasks).To(Equal(v1alpha1.ComparedTasks{Paired: 7, Regressed: 7, Changed: 1, OnlyInVariant: 1, OnlyInAgainst: 2}))

	other := newPlan(t, 8, "trials: 3", func(_ int, task *v1alpha1.EvalTask) { task.Spec.Instruction += "!" })
	unpaired := play(other, always('F')).Summary(Progress{Finished: true, Baseline: baseline}).Comparisons[0]
	g.Expect(unpaired.Test).To(Equal("Newcombe"))
	g.Expect(unpaired.Bootstrap).To(BeNil())
	g.Expect(unpaired.Message).To(ContainSubstring("no task is shared"))
}

func TestConfounding(t *testing.T) {
	const oldAgent, newAgent = "agent: {script: old, mount: {image: tool}}\n", "agent: {script: new, mount: {image: tool}}\n"
	withTool := func(r *record.Record) { r.Infra.Images["tool"] = "tool@sha256:1" }
	baseline := play(newPlan(t, 2, oldAgent+"headroom: 2"), always('P'), withTool)
	for _, c := range []struct {
		name, spec string
		edit       func(*record.Infra)
		differ     []string
		confounded bool
	}{
		{name: "the agent alone", spec: newAgent + "headroom: 2"},
		{name: "the same limits written out", spec: newAgent + "resources: {limits: {cpu: 0.2, memory: 128Mi}}"},
		{name: "pod labels", spec: newAgent + "headroom: 2\nplacement: {labels: {release: b}}"},
		{name: "infra alone", spec: oldAgent + "headroom: 3", differ: []string{"limits.cpu", "limits.memory"}},
		{name: "declared", spec: newAgent + "headroom: 2\ninfraEnv: [{name: T, value: x}]\nprewarm: 0\nplacement: {nodeSelector: {pool: b}}",
			differ: []string{"infraEnv.T", "placement", "prewarm"}, confounded: true},
		{name: "admitted", spec: newAgent + "headroom: 2", edit: func(i *record.Infra) { i.Limits["cpu"] = "1" },
			differ: []string{"limits.cpu"}, confounded: true},
		{name: "measured", spec: newAgent + "headroom: 2", edit: func(i *record.Infra) { i.InstanceType, i.Injected = "big", []string{"mesh"} },
			differ: []string{"instanceType", "injectedContainers"}, confounded: true},
		{name: "another node and mirror", spec: newAgent + "headroom: 2",
			edit: func(i *record.Infra) { i.Node, i.Images["busybox"] = "other", "mirror/busybox@sha256:1" }},
		{name: "both tags moved", spec: oldAgent + "headroom: 2",
			edit:   func(i *record.Infra) { i.Images["tool"], i.Images["busybox"] = "tool@sha256:2", "busybox@sha256:2" },
			differ: []string{"image busybox"}, confounded: true},
	} {
		t.Run(c.name, func(t *testing.T) {
			got := play(newPlan(t, 2, c.spec), always('P'), withTool, func(r *record.Record) {
				if c.edit != nil {
					c.edit(&r.Infra)
				}
			}).Summary(Progress{Finished: true, Baseline: baseline}).Comparisons[0]
			g := NewWithT(t)
			g.Expect(got.InfraDifferences).To(Equal(c.differ))
			g.Expect(got.Confounded).To(Equal(c.confounded))
		})
	}
}
