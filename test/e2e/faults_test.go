//go:build e2e

package e2e

import (
	"context"
	"fmt"
	"slices"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	policyv1 "k8s.io/api/policy/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"cleanroom.dev/cleanroom/api/v1alpha1"
	"cleanroom.dev/cleanroom/internal/record"
)

const doneTask = `
instruction: Write the file done.
environment: {image: localhost/busybox:1}
graders: [{name: done, file: {path: done}}]`

// cuedRun's agents wait for a cue, and exit 0 with their work done if they get SIGTERM.
const cuedRun = `
tasks: {names: [a], count: 1}
agent:
  script: |
    trap 'touch done; exit 0' TERM
    echo at work
    until [ -e /tmp/cue ]; do sleep 0.2; done
    touch done
`

const quickRun = "tasks: {names: [a], count: 1}\nagent: {script: touch done}\n"

// podAtWork returns a pod whose agent has started and that is none of those given.
func (s space) podAtWork(not ...*corev1.Pod) (found *corev1.Pod) {
	GinkgoHelper()
	Eventually(func() *corev1.Pod {
		pods, _ := s.pods()
		for i := range pods {
			if pods[i].DeletionTimestamp != nil || slices.ContainsFunc(not, func(p *corev1.Pod) bool { return p.UID == pods[i].UID }) {
				continue
			}
			if log, _ := s.tryKubectl("", "logs", pods[i].Name, "-c", "agent"); log == "at work\n" {
				found = &pods[i]
			}
		}
		return found
	}).WithTimeout(runTimeout).WithPolling(500 * time.Millisecond).ShouldNot(BeNil())
	return found
}

func (s space) cue(pod *corev1.Pod) {
	GinkgoHelper()
	// The agent's end can take the exec with it, so only the run's result tells.
	_, _ = s.tryKubectl("", "exec", pod.Name, "-c", "agent", "--", "touch", "/tmp/cue")
}

func (s space) edit(name, spec string) {
	GinkgoHelper()
	s.kubectl("patch", "evalrun", name, "--type=merge", "-p", "spec: {"+spec+"}")
}

func (s space) awaitReason(name, reason string) string {
	GinkgoHelper()
	return ready(s.await(name, func(status *v1alpha1.EvalRunStatus) bool {
		return ready(&v1alpha1.EvalRun{Status: *status}).Reason == reason
	})).Message
}

func evict(ctx context.Context, pod *corev1.Pod) error {
	return cluster.SubResource("eviction").Create(ctx, pod, &policyv1.Eviction{})
}

func endingsOf(found *v1alpha1.EvalRun) (endings []record.Ending) {
	GinkgoHelper()
	for _, r := range records(found) {
		endings = append(endings, r.Ending)
	}
	return endings
}

// mutatePods has the API server change every pod of the namespace, as a webhook would.
func (s space) mutatePods(jsonPatch string) {
	GinkgoHelper()
	s.apply(fmt.Sprintf(`
apiVersion: admissionregistration.k8s.io/v1beta1
kind: MutatingAdmissionPolicy
metadata: {name: %[1]s}
spec:
  reinvocationPolicy: Never
  matchConstraints:
    namespaceSelector: {matchLabels: {kubernetes.io/metadata.name: %[1]s}}
    resourceRules: [{apiGroups: [""], apiVersions: [v1], operations: [CREATE], resources: [pods]}]
  mutations:
    - patchType: JSONPatch
      jsonPatch: {expression: '[JSONPatch{op: "add", path: "/spec/subdomain", value: "mutated"}, %[2]s]'}
---
apiVersion: admissionregistration.k8s.io/v1beta1
kind: MutatingAdmissionPolicyBinding
metadata: {name: %[1]s}
spec: {policyName: %[1]s}`, s, jsonPatch))
	DeferCleanup(func() { s.kubectl("delete", "mutatingadmissionpolicybinding,mutatingadmissionpolicy", string(s)) })
	Eventually(func() (string, error) {
		return s.tryKubectl("", "run", "probe", "--image=localhost/busybox:1", "--dry-run=server", "-o", "jsonpath={.spec.subdomain}")
	}).Should(Equal("mutated"))
}

var _ = Describe("Faults of the cluster", func() {
	var s space
	BeforeEach(func() {
		s = newSpace()
		s.apply(task("a", doneTask))
	})

	It("retries a drained and a deleted trial, and grades neither", func(ctx SpecContext) {
		s.apply(run("r", cuedRun))
		drained := s.podAtWork()
		Expect(evict(ctx, drained)).To(Succeed())
		deleted := s.podAtWork(drained)
		Expect(cluster.Delete(ctx, deleted)).To(Succeed())
		s.cue(s.podAtWork(drained, deleted))
		found := s.finished("r")
		Expect(found.Status.Trials).To(Equal(v1alpha1.TrialCounts{Planned: 1, Passed: 1, Retried: 2}))
		Expect(records(found)).To(HaveExactElements(
			And(HaveField("Ending", record.Disrupted), HaveField("Assertions", BeEmpty()), HaveField("Message", ContainSubstring("EvictionByEvictionAPI"))),
			And(HaveField("Ending", record.Disrupted), HaveField("Assertions", BeEmpty())),
			HaveField("Ending", record.Exited)))
		Eventually(s.pods).Should(BeEmpty())
	})

	It("fails, with no retry, a trial that the kubelet evicts for its own disk limit", func() {
		s.apply(run("r", `
tasks: {names: [a], count: 1}
resources: {limits: {ephemeral-storage: 8Mi}}
agent: {script: "touch done; head -c 20000000 /dev/zero > big; sleep 600"}`))
		Expect(records(s.finished("r"))).To(HaveExactElements(
			And(HaveField("Outcome", record.Failed), HaveField("Ending", record.OutOfDisk), HaveField("Message", HavePrefix("evicted")))))
	})

	It("suspends, resumes, cancels and reruns", func() {
		s.apply(run("r", cuedRun+"trials: 3\nparallelism: 1\nprewarm: 1"))
		first := s.podAtWork()
		s.edit("r", "suspend: true")
		Eventually(s.pods).Should(HaveLen(1))
		s.cue(first)
		suspended := s.await("r", func(status *v1alpha1.EvalRunStatus) bool { return status.Trials.Passed == 1 })
		Expect(suspended.Status.Phase).To(Equal(v1alpha1.PhaseSuspended))
		Eventually(s.pods).Should(BeEmpty())

		s.edit("r", "suspend: false")
		s.podAtWork()
		s.edit("r", "cancel: true")
		cancelled := s.finished("r")
		Expect(cancelled.Status.Trials).To(Equal(v1alpha1.TrialCounts{Planned: 3, Passed: 1, Skipped: 2}))
		Expect(cancelled.Status.Verdict).To(Equal(v1alpha1.VerdictInconclusive))
		Eventually(s.pods).Should(BeEmpty())

		s.apply(run("again", "rerunOf: r"))
		second := s.podAtWork()
		third := s.podAtWork(second)
		s.cue(second)
		s.cue(third)
		again := s.finished("again")
		Expect(again.Status.Trials).To(Equal(v1alpha1.TrialCounts{Planned: 3, Passed: 3}))
		Expect(again.Status.Verdict).To(Equal(v1alpha1.VerdictPassed))
	})

	DescribeTable("leaves nothing behind when a running run is deleted", func(cascade string) {
		s.apply(run("r", cuedRun+"trials: 5\nparallelism: 1\nprewarm: 1"))
		s.podAtWork()
		s.kubectl("delete", "evalrun", "r", "--cascade="+cascade, "--timeout=3m")
		Eventually(s.pods).Should(BeEmpty())
	}, Entry("in the background", "background"), Entry("in the foreground", "foreground"), Entry("orphaning its pods", "orphan"))

	It("lets a namespace with a running run go", func(ctx SpecContext) {
		s.apply(run("r", cuedRun+"trials: 5\nparallelism: 1\nprewarm: 1"))
		s.podAtWork()
		s.kubectl("delete", "namespace", string(s), "--wait=false")
		Eventually(func() error { return cluster.Get(ctx, client.ObjectKey{Name: string(s)}, &corev1.Namespace{}) }).
			WithTimeout(runTimeout).Should(Satisfy(apierrors.IsNotFound))
	})

	It("waits for quota without using a retry", func() {
		quota := func(pods int) string {
			return fmt.Sprintf("{apiVersion: v1, kind: ResourceQuota, metadata: {name: q}, spec: {hard: {pods: %d}}}", pods)
		}
		s.apply(quota(0))
		Eventually(func() string { return s.kubectl("get", "quota", "q", "-o", "jsonpath={.status.hard.pods}") }).Should(Equal("0"))
		s.apply(run("r", quickRun+"trials: 3"))
		Expect(s.awaitReason("r", v1alpha1.ReasonWaitingForQuota)).To(ContainSubstring("exceeded quota"))
		s.apply(quota(1))
		Expect(s.finished("r").Status.Trials).To(Equal(v1alpha1.TrialCounts{Planned: 3, Passed: 3}))
	})

	It("quotes a Pod Security rule that rejects its pods", func() {
		strict := newSpaceAt("restricted")
		strict.apply(task("a", doneTask), run("r", quickRun))
		found := strict.finished("r")
		Expect(found.Status.Trials.Errored).To(BeEquivalentTo(1))
		Expect(ready(found).Message).To(ContainSubstring(`violates PodSecurity "restricted:latest"`))
	})

	It("ends promptly on an invalid image name", func() {
		s.apply(run("r", "tasks: {names: [b], count: 1}\nagent: {builtin: Noop, image: 'Not//An:Image:Name'}\nretries: 0"),
			task("b", "instruction: x\ngraders: [{name: g, unchanged: {}}]"))
		Expect(records(s.finished("r"))).To(HaveExactElements(
			And(HaveField("Outcome", record.Errored), HaveField("Message", ContainSubstring("InvalidImageName")))))
	})

	It("runs a normal trial when a failed pull recovers", func() {
		image := "localhost/" + string(s) + ":1"
		s.apply(run("r", "tasks: {names: [b], count: 1}\nretries: 20\nagent: {script: 'true', mount: {image: '"+image+"'}}"),
			task("b", "instruction: x\nenvironment: {image: localhost/busybox:1}\ngraders: [{name: g, file: {path: /agent/version}}]"))
		Expect(s.awaitReason("r", v1alpha1.ReasonWaitingForStart)).To(ContainSubstring(image))
		loadImageOfFiles(image, map[string]string{"/version": "1"})
		Expect(s.finished("r").Status.Trials.Passed).To(BeEquivalentTo(1))
	})

	It("keeps to the first image when the tag of the agent's mount moves, and to the task as it was", func() {
		image := "localhost/" + string(s) + ":1"
		// Content of its own: a node may report an image under any of the names that it has.
		loadImageOfFiles(image, map[string]string{"/version": "first", "/owner": string(s)})
		versioned := func(want string) string {
			return task("a", "instruction: x\nenvironment: {image: localhost/busybox:1}\ngraders: [{name: g, file: {path: /agent/version, equals: "+want+"}}]")
		}
		s.apply(versioned("first"))
		s.apply(run("r", cuedRun+"  mount: {image: '"+image+"'}\ntrials: 2\nparallelism: 1\nprewarm: 0"))
		first := s.podAtWork()
		loadImageOfFiles(image, map[string]string{"/version": "second", "/owner": string(s)})
		s.apply(versioned("second"))
		s.cue(first)
		s.cue(s.podAtWork(first))
		Expect(s.finished("r").Status.Trials).To(Equal(v1alpha1.TrialCounts{Planned: 2, Passed: 2}))

		By("showing that a new run does get the new image")
		s.apply(run("next", "tasks: {names: [a], count: 1}\nagent: {builtin: Noop, mount: {image: '"+image+"'}}"))
		Expect(s.finished("next").Status.Trials.Passed).To(BeEquivalentTo(1))
	})

	It("gives the agent its full time after a scheduling gate", func() {
		s.mutatePods(`JSONPatch{op: "add", path: "/spec/schedulingGates", value: [{"name": "example.test/queue"}]}`)
		s.apply(run("r", "tasks: {names: [a], count: 1}\nagent: {script: 'sleep 1; touch done'}\ntimeout: 10s"))
		s.awaitReason("r", v1alpha1.ReasonWaitingForNode)
		pods, err := s.pods()
		Expect(err).NotTo(HaveOccurred())
		Eventually(func() time.Duration { return time.Since(pods[0].CreationTimestamp.Time) }).Should(BeNumerically(">", 12*time.Second))
		s.kubectl("patch", "pod", pods[0].Name, "--type=json", "-p", `[{"op": "remove", "path": "/spec/schedulingGates"}]`)
		Expect(records(s.finished("r"))).To(HaveExactElements(And(HaveField("Outcome", record.Passed), HaveField("Ending", record.Exited))))
	})

	It("finishes beside an injected sidecar that never exits, and reports what admission changed", func() {
		s.mutatePods(`JSONPatch{op: "add", path: "/spec/containers/-", value: Object.spec.containers{name: "mesh", image: "localhost/busybox:1", command: ["sleep", "9999"]}}`)
		s.apply("{apiVersion: v1, kind: LimitRange, metadata: {name: l}, spec: {limits: [{type: Container, default: {memory: 96Mi}}]}}")
		s.apply(run("r", quickRun))
		variant := s.finished("r").Status.Variants[0]
		Expect(variant.Trials.Passed).To(BeEquivalentTo(1))
		Expect(variant.Infra.InjectedContainers).To(Equal([]string{"mesh"}))
		Expect(variant.Infra.Differences).To(ContainElement(ContainSubstring("96Mi")))
		Eventually(s.pods).Should(BeEmpty())
	})
})
