//go:build e2e

package e2e

import (
	"os"
	"path/filepath"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"cleanroom.dev/cleanroom/api/v1alpha1"
	"cleanroom.dev/cleanroom/internal/record"
)

var _ = Describe("Samples", func() {
	It("gives the design's example 10 of 10", func() {
		s := newSpace()
		s.kubectl("apply", "-f", "config/samples/list-todos.yaml")
		status := s.finished("notes").Status

		Expect(status.Verdict).To(Equal(v1alpha1.VerdictPassed))
		Expect(status.Trials).To(And(HaveField("Planned", int32(10)), HaveField("Passed", int32(10))))
		Expect(status.Variants[0].Infra.Summary).To(HavePrefix("cpu request 100m, limit 100m; memory request 64Mi, limit 64Mi;"))
		Expect(status.Variants[1].Infra.Summary).To(HavePrefix("cpu request 100m, limit 300m; memory request 64Mi, limit 192Mi;"))
		Expect(status.Comparisons).To(ConsistOf(And(HaveField("Verdict", v1alpha1.Indistinguishable), HaveField("TooFewTasks", true))))
		Expect(status.Noise[0].Suggestions).To(ConsistOf(HaveField("CPURequest", BeElementOf("50m", "100m"))), "one grep needs little CPU")
	})

	It("runs a Python agent in its own image", func() {
		base := strings.Fields(must("hack/image", "python"))
		loadBuiltImage("localhost/python-agent:1", "-base", base[len(base)-1], "-add", "config/samples/python-agent:/app")
		s := newSpace()
		s.kubectl("apply", "-f", "config/samples/python-agent.yaml")
		found := s.finished("python-agent")

		Expect(lastByTask(found)["sum-expenses"]).To(And(passTrial(), HaveField("Reply", "The total is 1162.")))
		Expect(found.Status.Variants[0].Infra.Images).To(ContainElement(HaveField("Name", "localhost/python-agent:1")))
	})

	Describe("the notes suite", func() {
		var s space
		BeforeEach(func() {
			s = newSpace()
			s.kubectl("apply", "-k", "config/samples/notes")
		})

		It("is solved by its solutions, and only its Negative tasks by doing nothing", func() {
			s.apply(run("check", `
tasks: {selector: {matchLabels: {suite: notes-assistant}}, count: 15}
parallelism: 8
variants:
  - {name: solution, agent: {builtin: Solution}}
  - {name: noop, agent: {builtin: Noop}}`))
			status := s.finished("check").Status

			solution, noop := status.Variants[0], status.Variants[1]
			Expect(solution.Trials.Passed).To(BeEquivalentTo(15))
			Expect(noop.Trials).To(And(HaveField("Passed", int32(5)), HaveField("Failed", int32(10))))
			Expect(noop.ByPolarity).To(ConsistOf(scoreGroup("Positive", 10, 0), scoreGroup("Negative", 5, 1)))

			notes, err := filepath.Glob(filepath.Join(repo, "config/samples/notes/notes/*.md"))
			Expect(err).NotTo(HaveOccurred())
			withTodo := 0
			for _, note := range notes {
				text, err := os.ReadFile(note)
				Expect(err).NotTo(HaveOccurred())
				withTodo += min(1, strings.Count(string(text), "TODO"))
			}
			Expect([]int{len(notes), withTodo}).To(Equal([]int{20, 6}))
		})

		It("tells its two agents apart in 225 trials, and not its two timeouts", func() {
			s.kubectl("apply", "-f", "config/samples/notes-run.yaml")
			found := s.finished("notes")
			status := found.Status

			Expect(status.Verdict).To(Equal(v1alpha1.VerdictPassed))
			Expect(status.Trials.Passed + status.Trials.Failed).To(BeEquivalentTo(225))
			passes := map[string]float64{}
			for _, r := range records(found) {
				if r.Outcome == record.Passed {
					passes[r.Variant]++
				}
			}
			Expect(passes).To(Equal(map[string]float64{"careful": 68, "hasty": 43, "careful-30s": 68}), "the seeds fix every slip")
			for _, v := range status.Variants {
				Expect(v.PassRate.Value).To(Equal(passes[v.Name] / 75))
				Expect(v.PassAtK).To(HaveLen(5))
				Expect(v.PassAtK[4].Value).To(BeNumerically(">", v.PassRate.Value))
				Expect(v.PassHatK[4].Value).To(BeNumerically("<", v.PassRate.Value))
			}
			Expect(status.Comparisons).To(HaveExactElements(
				And(HaveField("Variant", "hasty"), HaveField("Verdict", v1alpha1.Worse), HaveField("Confounded", false),
					HaveField("Difference.High", BeNumerically("<", 0)), HaveField("Tasks.Paired", int32(15))),
				And(HaveField("Variant", "careful-30s"), HaveField("Verdict", v1alpha1.Indistinguishable),
					HaveField("Difference.Value", 0.0), HaveField("InfraDifferences", ConsistOf("timeout")))))

			Expect(s.kubectl("get", "evalrun/notes", "-o", "go-template-file=hack/demo.tmpl")).To(And(
				MatchRegexp(`(?m)^hasty +0\.\d\d \[0\.\d\d, 0\.\d\d\]`), ContainSubstring("Worse"), ContainSubstring("cpu request 50m"),
				Not(ContainSubstring("%!")), Not(ContainSubstring("<no value>"))))
		})
	})
})
