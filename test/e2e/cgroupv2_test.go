//go:build e2e

package e2e

import (
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"cleanroom.dev/cleanroom/api/v1alpha1"
	"cleanroom.dev/cleanroom/internal/record"
)

var _ = Describe("Under cgroup v2", Ordered, ContinueOnFailure, Label("cgroupv2"), func() {
	var found *v1alpha1.EvalRun
	var last map[string]record.Record

	BeforeAll(func() {
		// Each task's instruction is its agent's script.
		scripted := func(name, script, grader string) string {
			return task(name, "instruction: '"+script+"'\nenvironment: {image: localhost/busybox:1}\n"+
				"resources: {limits: {cpu: 500m, memory: 96Mi}}\ngraders: [{name: g, "+grader+"}]")
		}
		const done, hog = "file: {path: done}", "dd if=/dev/zero of=/dev/null bs=300M count=1"
		s := newSpace()
		s.apply(
			scripted("measured", "dd if=/dev/zero of=/dev/null bs=40M count=1; timeout 4 sha256sum /dev/zero; touch done", done),
			scripted("hungry", "touch done; echo the log so far; sleep 5; "+hog, done),
			scripted("hungry-sandbox-grader", "true", "script: {in: Sandbox, run: '"+hog+"'}"),
			scripted("hungry-fresh-grader", "true", "script: {run: '"+hog+"', resources: {limits: {memory: 64Mi}}}"),
			run("r", "tasks: {selector: {}, count: 4}\nagent: {script: '. \"$EVAL_INSTRUCTION_FILE\"'}\nparallelism: 1\nprewarm: 0"))
		Eventually(func() (*v1alpha1.EvalRun, error) { return s.get("r") }).WithTimeout(20 * time.Minute).WithPolling(5 * time.Second).
			Should(HaveField("Status.Phase", v1alpha1.PhaseFinished))
		found = s.finished("r")
		last = lastByTask(found)
	})

	It("accounts for memory, CPU and throttling", func() {
		Expect(last["measured"].Outcome).To(Equal(record.Passed))
		measured := last["measured"].Measured
		Expect(measured.Machine.CgroupVersion).To(Equal(2))
		Expect(measured.PeakMemoryBytes).To(And(BeNumerically(">=", 40<<20), BeNumerically("<=", 96<<20)))
		Expect(measured.CPUSeconds).To(And(BeNumerically(">", 0.2), BeNumerically("<", 0.6*measured.AgentSeconds)))
		Expect(measured.ThrottledPeriods).To(And(BeNumerically(">", 0), BeNumerically("<=", measured.Periods)))
		Expect(measured.ThrottledSeconds).To(BeNumerically(">", 0))
	})

	It("fails a trial whose whole container is killed, with no retry and the log so far", func() {
		Expect(last["hungry"]).To(And(HaveField("Outcome", record.Failed), HaveField("Ending", record.OutOfMemory),
			HaveField("Attempt", 0), HaveField("Message", ContainSubstring("whole container"))))
		Expect(stored("logs", found, "hungry")).To(ContainSubstring("the log so far"))
	})

	It("tells a grader's memory from the agent's", func() {
		for _, name := range []string{"hungry-sandbox-grader", "hungry-fresh-grader"} {
			Expect(last[name]).To(And(HaveField("Outcome", record.Failed), HaveField("Ending", record.GraderLimit), HaveField("Attempt", 0)), name)
		}
	})
})
