package summary

import (
	"encoding/json"
	"fmt"
	"math"
	"os"
	"runtime"
	"strings"
	"testing"

	. "github.com/onsi/gomega"
	kubejson "k8s.io/apimachinery/pkg/util/json"
	"k8s.io/kube-openapi/pkg/validation/spec"
	"k8s.io/kube-openapi/pkg/validation/strfmt"
	"k8s.io/kube-openapi/pkg/validation/validate"
	"sigs.k8s.io/yaml"

	"cleanroom.dev/cleanroom/api/v1alpha1"
	"cleanroom.dev/cleanroom/internal/plan"
	"cleanroom.dev/cleanroom/internal/record"
)

// schema is the generated CRD's schema of status, under the validator that the API server uses.
type schema struct {
	spec.Schema
}

func statusSchema(t *testing.T) *schema {
	t.Helper()
	data, err := os.ReadFile("../../config/crd/bases/evals.cleanroom.dev_evalruns.yaml")
	if err != nil {
		t.Fatal(err)
	}
	var crd struct {
		Spec struct {
			Versions []struct {
				Schema struct{ OpenAPIV3Schema spec.Schema }
			}
		}
	}
	if err := yaml.Unmarshal(data, &crd); err != nil {
		t.Fatal(err)
	}
	status := crd.Spec.Versions[0].Schema.OpenAPIV3Schema.Properties["status"]
	NewWithT(t).Expect(status.Properties).To(HaveKey("variants"))
	return &schema{status}
}

func (s *schema) check(status []byte) error {
	var decoded map[string]any
	if err := kubejson.Unmarshal(status, &decoded); err != nil {
		return err
	}
	return validate.AgainstSchema(&s.Schema, decoded, strfmt.Default)
}

func longName(n, length int) string { return fmt.Sprintf("%0*d", length, n) }

// hostilePlan has the longest names, a value of every grouped label for each task, and two settings for each agent.
func hostilePlan(t *testing.T, tasks, trials, variants int) *plan.Plan {
	var labels, variantSpecs []string
	for i := range 8 {
		labels = append(labels, "l"+longName(i, 316))
	}
	for i := range variants {
		variantSpecs = append(variantSpecs, fmt.Sprintf("{name: v%s, agent: {script: a%d}, headroom: %d, infraEnv: [{name: E%s}]}",
			longName(i, 62), i/2, 1+i%2, longName(i, 252)))
	}
	runSpec := fmt.Sprintf("{trials: %d, groupBy: [%s], variants: [%s]}", trials, strings.Join(labels, ","), strings.Join(variantSpecs, ","))
	p := newPlan(t, tasks, runSpec, func(i int, task *v1alpha1.EvalTask) {
		task.Name, task.Labels, task.Spec.Polarity = longName(i, 253), map[string]string{}, []v1alpha1.Polarity{v1alpha1.Positive, v1alpha1.Negative}[i%2]
		for _, label := range labels {
			task.Labels[label] = longName(i, 63)
		}
	})
	p.Name = longName(0, 253)
	return p
}

// hostileText fills everything that a grader, an agent or a node can name with long, distinct text that JSON expands.
func hostileText() func(*record.Record) {
	n := 0
	return func(r *record.Record) {
		n++
		text := fmt.Sprint(n, "\xff\x00", strings.Repeat("<é\"", 200))
		r.Message, r.Scores, r.Labels = text, map[string]float64{text: -math.MaxFloat64 / 3}, map[string]string{text: text}
		r.Usage = &record.Usage{Steps: new(int64(n)), InputTokens: new(int64(maxAmount)), OutputTokens: new(int64(n)), CostUSD: new(1 / float64(n))}
		r.Measured.Machine = record.Machine{Architecture: text, CPUModel: text, Kernel: text, VisibleCores: n << 28, CgroupVersion: n}
		r.Measured.Periods, r.Measured.ThrottledPeriods, r.Measured.OOMKills = 7, 3, math.MaxInt64
		i := &r.Infra
		i.Node, i.InstanceType, i.KubeletVersion, i.RuntimeVersion, i.RuntimeClass = text, text, text, text, text
		i.Injected, i.Images[text], i.Parallelism, i.Unfenced = []string{text}, text, n, true
		i.Limits["example.com/"+longName(n%20, 300)] = "1"
	}
}

func TestStatusIsBoundedAndAccepted(t *testing.T) {
	t.Run("one variant with every list full", func(t *testing.T) { checkBounds(t, 100, 2, 1, true) })
	t.Run("every variant and every k", func(t *testing.T) { checkBounds(t, 6, 11, 32, true) })
}

func checkBounds(t *testing.T, tasks, trials, variants int, hostile bool) {
	g := NewWithT(t)
	p := hostilePlan(t, tasks, trials, variants)
	var edits []func(*record.Record)
	if hostile {
		edits = append(edits, hostileText())
	}
	tally := play(p, func(at plan.Trial) byte { return "PFPTPOF"[(at.Task*(at.Variant+1)+at.Number)%7] }, edits...)
	s := tally.Summary(Progress{Finished: true, Baseline: asAnotherRun(tally)})
	data, err := json.Marshal(s)
	g.Expect(err).NotTo(HaveOccurred())
	t.Logf("%d KiB", len(data)>>10)
	g.Expect(len(data)).To(BeNumerically("<=", maxBytes))
	g.Expect(statusSchema(t).check(data)).To(Succeed())

	g.Expect(s.Trials.Passed + s.Trials.Failed).To(BeEquivalentTo(p.Size()))
	g.Expect(len(s.Failures) + int(s.Omitted["failures"])).To(BeEquivalentTo(s.Trials.Failed))
	g.Expect(len(s.Noise) + int(s.Omitted["noise"])).To(Equal(variants / 2))
	g.Expect(s.Comparisons).To(HaveLen(2*variants - 1))
	for _, v := range s.Variants {
		g.Expect(len(v.ByLabel) + int(v.Omitted["byLabel"])).To(Equal(8 * tasks))
		g.Expect(len(v.Tasks.FlakyNames) + int(v.Omitted["flakyNames"])).To(BeEquivalentTo(v.Tasks.Flaky))
		g.Expect(len(v.Infra.Nodes) + int(v.Omitted["nodes"])).To(BeEquivalentTo(v.Infra.NodeCount))
		if hostile {
			g.Expect(scoreReports(v.Scores) + int(v.Omitted["scores"])).To(BeEquivalentTo(v.Trials.Planned))
			g.Expect(labelReports(v.Labels) + int(v.Omitted["labels"])).To(BeEquivalentTo(v.Trials.Planned))
		}
	}

	shorten(&s, 0)
	t.Logf("%d KiB at its shortest", encodedBytes(&s)>>10)
	g.Expect(encodedBytes(&s)).To(BeNumerically("<", maxBytes*7/8), "room for the fixed fields that this run leaves empty")
}

// asAnotherRun copies a tally under a plan of its own, which is cheaper than playing a second run.
func asAnotherRun(t *Tally) *Tally {
	p := &plan.Plan{Name: t.plan.Name, Tasks: t.plan.Tasks, Trials: t.plan.Trials}
	other := &Tally{plan: p}
	for _, v := range t.variants {
		copied := *v
		copied.plan = p
		other.variants = append(other.variants, &copied)
	}
	return other
}

func BenchmarkHundredThousandRecords(b *testing.B) {
	p := newPlan(b, 5000, "{trials: 10, matrix: {headroom: [1, 3]}}")
	records := make([]*record.Record, p.Size())
	for i := range records {
		records[i] = newRecord(p, p.Trial(i), "PPPPFPTPPOPPE"[(i+i/7)%13])
	}
	fold := func() *Tally {
		tally := NewTally(p)
		for _, r := range records {
			tally.Add(r)
		}
		return tally
	}
	before := liveBytes()
	tally := fold()
	held := liveBytes() - before
	b.Run("Add", func(b *testing.B) {
		for b.Loop() {
			fold()
		}
		b.ReportMetric(held/(1<<20), "MiB-held")
	})
	for name, progress := range map[string]Progress{"Running": {}, "Finished": finished} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				tally.Summary(progress)
			}
		})
	}
}

func liveBytes() float64 {
	var memory runtime.MemStats
	runtime.GC()
	runtime.ReadMemStats(&memory)
	return float64(memory.HeapAlloc)
}
