//go:build e2e

package e2e

import (
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"cleanroom.dev/cleanroom/api/v1alpha1"
	"cleanroom.dev/cleanroom/internal/record"
)

func scaleManager(replicas string) {
	GinkgoHelper()
	system := space(operatorNamespace)
	system.kubectl("scale", "deploy/cleanroom-manager", "--replicas", replicas)
	if replicas == "0" {
		Eventually(func() string { return system.kubectl("get", "pods", "-o", "name") }).Should(BeEmpty())
	}
	system.kubectl("rollout", "status", "deploy/cleanroom-manager", "--timeout=3m")
}

// setManagerArgs rolls the manager with more flags, until the spec ends.
func setManagerArgs(flags string) {
	GinkgoHelper()
	system := space(operatorNamespace)
	set := func(args string) {
		system.kubectl("patch", "deploy/cleanroom-manager", "-p", "spec: {template: {spec: {containers: [{name: manager, args: "+args+"}]}}}")
		system.kubectl("rollout", "status", "deploy/cleanroom-manager", "--timeout=3m")
	}
	DeferCleanup(set, system.kubectl("get", "deploy/cleanroom-manager", "-o", "jsonpath={.spec.template.spec.containers[0].args}"))
	set("[--leader-elect, " + flags + "]")
}

var _ = Describe("Outages", Serial, Label("disruptive"), func() {
	var s space
	BeforeEach(func() {
		s = newSpace()
		s.apply(task("a", doneTask))
	})

	It("lose nothing of agents that finish, die or are deleted while the operator is down", func(ctx SpecContext) {
		s.apply(run("r", cuedRun+"trials: 4\nresources: {limits: {memory: 48Mi}}"))
		finishing := s.podAtWork()
		dying := s.podAtWork(finishing)
		working := s.podAtWork(finishing, dying)
		deleted := s.podAtWork(finishing, dying, working)
		DeferCleanup(scaleManager, "1")
		scaleManager("0")
		s.cue(finishing)
		// Memory in /dev/shm belongs to no process, so the kernel kills on until the runner is gone.
		_, _ = s.tryKubectl("", "exec", dying.Name, "--", "sh", "-c", "while :; do cat /dev/zero > /dev/shm/fill$((n+=1)); done")
		s.kubectl("wait", "pod/"+dying.Name, "--for=jsonpath={.status.phase}=Failed", "--timeout=2m")
		Expect(cluster.Delete(ctx, dying)).To(Succeed())
		Expect(cluster.Delete(ctx, deleted)).To(Succeed())
		s.kubectl("wait", "pod/"+deleted.Name, "--for=jsonpath={.metadata.deletionGracePeriodSeconds}=0", "--timeout=2m")
		scaleManager("1")
		s.cue(working)
		s.cue(s.podAtWork(finishing, working))
		found := s.finished("r")
		Expect(found.Status.Trials).To(Equal(v1alpha1.TrialCounts{Planned: 4, Passed: 3, Failed: 1, Retried: 1}))
		Expect(endingsOf(found)).To(ConsistOf(record.Exited, record.Exited, record.Exited, record.OutOfMemory, record.Disrupted))
		Eventually(s.pods).Should(BeEmpty())
	})

	It("stop a run where no NetworkPolicy is enforced, unless the administrator opted out", func() {
		DeferCleanup(func() { must("hack/cluster", "start", "kube-router") })
		must("hack/cluster", "stop", "kube-router")
		s.apply(run("r", "tasks: {names: [a], count: 1}\nagent: {setup: echo ran, script: echo ran}\ntrials: 20\nparallelism: 1\nprewarm: 1"))
		found := s.finished("r")
		Expect(ready(found)).To(And(HaveField("Reason", v1alpha1.ReasonNetworkNotFenced), HaveField("Message", ContainSubstring("--allow-unfenced"))))
		Expect(found.Status.Verdict).To(Equal(v1alpha1.VerdictInconclusive))
		Expect(found.Status.Trials.Skipped).To(BeNumerically(">=", 18))
		Expect(stored("logs", found)).NotTo(ContainSubstring("ran\n"))

		setManagerArgs("--allow-unfenced")
		s.apply(run("waived", quickRun))
		variant := s.finished("waived").Status.Variants[0]
		Expect(variant.Trials.Passed).To(BeEquivalentTo(1))
		Expect(variant.Infra.Unfenced).To(BeEquivalentTo(1))
	})
})
