//go:build e2e

package e2e

import (
	"fmt"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"

	"cleanroom.dev/cleanroom/api/v1alpha1"
)

// applyPlacementClasses makes a RuntimeClass and a PriorityClass, both named as the namespace is.
func applyPlacementClasses(s space) {
	GinkgoHelper()
	s.apply(fmt.Sprintf(`
apiVersion: node.k8s.io/v1
kind: RuntimeClass
metadata: {name: %[1]s}
handler: runc
---
apiVersion: scheduling.k8s.io/v1
kind: PriorityClass
metadata: {name: %[1]s}
value: 1
preemptionPolicy: Never`, s))
	DeferCleanup(func() { s.kubectl("delete", "runtimeclass,priorityclass", string(s)) })
}

var _ = Describe("Trials' placement", func() {
	It("reaches the pod from the task, the run and the variant", func() {
		s := newSpace()
		applyPlacementClasses(s)
		s.apply(task("gpu", `
instruction: "true"
resources: {limits: {nvidia.com/gpu: 1}}
placement:
  nodeSelector: {pool: gpu}
  tolerations: [{key: gpu, operator: Exists}]
  labels: {team: evals}
graders: [{name: untouched, unchanged: {}}]`+inBusybox),
			run("gpu", obedientAgent+fmt.Sprintf(`
placement:
  runtimeClassName: %[1]s
  priorityClassName: %[1]s
  imagePullSecrets: [{name: pull}]
  annotations: {example.com/note: kept}
  affinity:
    nodeAffinity:
      requiredDuringSchedulingIgnoredDuringExecution:
        nodeSelectorTerms: [{matchExpressions: [{key: zone, operator: Exists}]}]
variants:
  - name: spot
    placement: {nodeSelector: {capacity: spot}, tolerations: [{key: spot, operator: Exists}]}`, s)))

		var pods []corev1.Pod
		Eventually(func() (_ []corev1.Pod, err error) {
			pods, err = s.pods()
			return pods, err
		}).Should(HaveLen(1))
		spec := pods[0].Spec
		Expect(pods[0].Labels).To(HaveKeyWithValue("team", "evals"))
		Expect(pods[0].Annotations).To(HaveKeyWithValue("example.com/note", "kept"))
		Expect(spec.NodeSelector).To(Equal(map[string]string{"pool": "gpu", "capacity": "spot"}))
		Expect(spec.Tolerations).To(ContainElements(HaveField("Key", "gpu"), HaveField("Key", "spot")))
		Expect(spec.Affinity.NodeAffinity.RequiredDuringSchedulingIgnoredDuringExecution.NodeSelectorTerms).To(
			ConsistOf(HaveField("MatchExpressions", ConsistOf(HaveField("Key", "zone")))))
		Expect(spec.RuntimeClassName).To(HaveValue(BeEquivalentTo(s)))
		Expect(spec.PriorityClassName).To(BeEquivalentTo(s))
		Expect(spec.ImagePullSecrets).To(ConsistOf(HaveField("Name", "pull")))
		Expect(spec.AutomountServiceAccountToken).To(HaveValue(BeFalse()))
		Expect(spec.Containers[0].Resources.Limits.Name("nvidia.com/gpu", "").Value()).To(BeEquivalentTo(1))

		Eventually(func() (string, error) {
			found, err := s.get("gpu")
			return ready(found).Reason, err
		}).Should(Equal(v1alpha1.ReasonWaitingForNode))
	})

	// Serial, since other runs would see the node's instance type change.
	It("is reported with every other infra variable", Serial, func(ctx SpecContext) {
		s := newSpace()
		applyPlacementClasses(s)
		var nodes corev1.NodeList
		Expect(cluster.List(ctx, &nodes)).To(Succeed())
		node := nodes.Items[0]
		s.kubectl("label", "--overwrite", "node", node.Name, corev1.LabelInstanceTypeStable+"=test.large")
		DeferCleanup(func() { s.kubectl("label", "node", node.Name, corev1.LabelInstanceTypeStable+"-") })
		s.apply(task("busy", `
instruction: dd if=/dev/zero of=/dev/null bs=32M count=4; timeout 2 sha256sum /dev/zero
resources:
  requests: {cpu: 20m, memory: 64Mi}
  limits: {cpu: 50m, memory: 128Mi}
timeout: 2m
graders: [{name: untouched, unchanged: {}}]`+inBusybox),
			run("busy", obedientAgent+"\nplacement: {runtimeClassName: "+string(s)+"}"))
		found := s.finished("busy")
		infra, system := found.Status.Variants[0].Infra, node.Status.NodeInfo

		Expect(infra.Resources).To(Equal([]v1alpha1.ResourceStatus{
			{Name: "cpu", Request: "20m", Limit: "50m", AdmittedRequest: "20m", AdmittedLimit: "50m"},
			{Name: "memory", Request: "64Mi", Limit: "128Mi", AdmittedRequest: "64Mi", AdmittedLimit: "128Mi"},
		}))
		Expect(infra.Timeout).To(Equal("2m0s"))
		Expect(infra.Images).To(ContainElement(And(HaveField("Name", "localhost/busybox:1"), HaveField("ID", MatchRegexp(`sha256:[0-9a-f]{64}$`)))))
		Expect(infra.Nodes).To(ConsistOf(node.Name))
		Expect(infra.InstanceTypes).To(ConsistOf("test.large"))
		Expect(infra.Architectures).To(ConsistOf(system.Architecture))
		Expect(infra.CPUModels).To(ConsistOf(Not(BeEmpty())))
		Expect(infra.VisibleCores).To(ConsistOf(BeEquivalentTo(node.Status.Capacity.Cpu().Value())))
		Expect(infra.Kernels).To(ConsistOf(system.KernelVersion))
		Expect(infra.KubeletVersions).To(ConsistOf(system.KubeletVersion))
		Expect(infra.RuntimeVersions).To(ConsistOf(system.ContainerRuntimeVersion))
		Expect(infra.CgroupVersions).To(ConsistOf(BeElementOf(int32(1), int32(2))))
		Expect(infra.RuntimeClasses).To(ConsistOf(string(s)))
		Expect(infra.Parallelism).To(ConsistOf(int32(8)))
		Expect(infra.StartTime.Time).To(BeTemporally(">=", found.CreationTimestamp.Time))
		Expect(infra.EndTime.Time).To(BeTemporally(">=", infra.StartTime.Add(2*time.Second)))
		Expect(infra.Measured.PeakMemoryBytes.Max).To(BeNumerically("~", 80<<20, 48<<20))
		Expect(infra.Measured.CPUCores.Max).To(BeNumerically("<", 0.075))
		Expect(infra.Measured.ThrottledShare).To(HaveValue(BeNumerically(">", 0)))
		Expect(infra.Measured.ThrottledSeconds).To(HaveValue(BeNumerically(">", 0)))
		Expect(infra.Measured.StartupSeconds.Max).To(BeNumerically(">", 0))
		Expect(found.Status.Variants[0].Endings).To(Equal(map[string]int32{"Exited": 1}))
	})

	// Serial, since it waits for the node to be free of every other run's trials.
	It("runs one trial on a node at a time with onePerNode", Serial, func() {
		s := newSpace()
		s.apply(task("alone", "instruction: sleep 1\ngraders: [{name: untouched, unchanged: {}}]"+inBusybox),
			run("alone", obedientAgent+"\ntrials: 2\nplacement: {onePerNode: true}"))

		all := records(s.finished("alone"))
		Expect(all).To(ConsistOf(passTrial(), passTrial()))
		first, second := all[0], all[1]
		if second.Finished.Before(first.Finished) {
			first, second = second, first
		}
		Expect(second.Measured.Ready).To(BeTemporally(">", first.Finished))
	})
})
