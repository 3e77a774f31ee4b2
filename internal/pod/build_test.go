package pod

import (
	"encoding/json"
	"net/netip"
	"slices"
	"strings"
	"testing"
	"time"

	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	networkingv1 "k8s.io/api/networking/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/util/validation"
	psa "k8s.io/pod-security-admission/api"
	"k8s.io/pod-security-admission/policy"
	"sigs.k8s.io/yaml"

	"cleanroom.dev/cleanroom/api/v1alpha1"
	"cleanroom.dev/cleanroom/internal/plan"
	"cleanroom.dev/cleanroom/internal/record"
)

// full has every kind of container, and the word SECRET wherever the agent may not look.
const full = `
instruction: Do it
environment:
  image: example.test/task:1
  files: [{path: data, image: "example.test/data:1", subPath: /in}]
  services: [{name: db, image: "example.test/db:1", args: ["$(HOME) $$"], ready: {command: [ok]}}]
resources: {limits: {cpu: 1, memory: 4Gi, ephemeral-storage: 1Gi, nvidia.com/gpu: 1}}
graders:
  - {name: a, file: {path: SECRET, equals: SECRET}}
  - {name: b, script: {run: SECRET, env: [{name: SECRET, value: SECRET}], files: [{path: SECRET, content: SECRET}]}}
  - {name: c, script: {run: SECRET}}
  - {name: d, script: {run: SECRET, files: [{path: t, image: "example.test/tests:1"}]}}
solution: {script: SECRET, files: [{path: s, image: "example.test/secret:1"}]}`

func build(t *testing.T, taskSpec, runSpec string, learnt Learnt) (*Layout, *corev1.Pod) {
	t.Helper()
	g := NewWithT(t)
	var task v1alpha1.EvalTask
	var run v1alpha1.EvalRun
	g.Expect(yaml.UnmarshalStrict([]byte(taskSpec), &task.Spec)).To(Succeed())
	g.Expect(yaml.UnmarshalStrict([]byte(runSpec), &run.Spec)).To(Succeed())
	task.Name, run.Name, run.UID = strings.Repeat("t.", 100)+"t", strings.Repeat("r.", 100)+"r", "uid"
	p, err := plan.Build(&run, []v1alpha1.EvalTask{task}, nil, time.Now())
	g.Expect(err).NotTo(HaveOccurred())
	layout, err := NewLayout(p, 0)
	g.Expect(err).NotTo(HaveOccurred())
	built, err := Build(layout, record.ID{Namespace: "n", RunUID: "uid", Attempt: 2}, Install{RunnerImage: "runner"}, learnt, time.Now())
	g.Expect(err).NotTo(HaveOccurred())
	return layout, built
}

const mounted = `agent: {script: x, mount: {image: "example.test/tool:1"}}`

func container(pod *corev1.Pod, name string) *corev1.Container {
	for _, found := range allContainers(pod) {
		if found.Name == name {
			return found
		}
	}
	return nil
}

func TestPodsMeetPodSecurity(t *testing.T) {
	evaluator, err := policy.NewEvaluator(policy.DefaultChecks(), nil)
	if err != nil {
		t.Fatal(err)
	}
	allowed := func(level psa.Level, pod *corev1.Pod) bool {
		return policy.AggregateCheckResults(evaluator.EvaluatePod(psa.LevelVersion{Level: level, Version: psa.LatestVersion()}, &pod.ObjectMeta, &pod.Spec)).Allowed
	}
	_, asRoot := build(t, full, mounted, Learnt{})
	_, asUser := build(t, strings.Replace(full, "environment:", "environment:\n  user: 1000", 1), mounted, Learnt{})
	if !allowed(psa.LevelBaseline, asRoot) || allowed(psa.LevelRestricted, asRoot) || !allowed(psa.LevelRestricted, asUser) {
		t.Error("want baseline for the image's user, and restricted for user 1000")
	}
}

func TestPodHoldsNoGraderAndNoSolution(t *testing.T) {
	g := NewWithT(t)
	_, built := build(t, full, mounted, Learnt{})
	encoded, err := json.Marshal(built)
	g.Expect(err).NotTo(HaveOccurred())
	g.Expect(string(encoded)).NotTo(Or(ContainSubstring("SECRET"), ContainSubstring("test/secret")))
	for _, volume := range built.Spec.Volumes {
		if volume.Image != nil && volume.Image.Reference == "example.test/tests:1" {
			g.Expect(container(built, AgentContainer).VolumeMounts).NotTo(ContainElement(HaveField("Name", volume.Name)))
			g.Expect(container(built, "grader-1").VolumeMounts).To(ContainElement(HaveField("Name", volume.Name)))
		}
	}
	g.Expect(container(built, AgentContainer).VolumeMounts).To(ContainElement(HaveField("SubPath", "in")))
	g.Expect(container(built, "grader-2")).To(BeNil(), "scripts with the same needs share a container")
	g.Expect(*built.Spec.AutomountServiceAccountToken).To(BeFalse())
	g.Expect(container(built, "service-db").Args).To(Equal([]string{"$$(HOME) $$$$"}))
}

func TestPodNamesAreValidForLongRuns(t *testing.T) {
	g := NewWithT(t)
	_, built := build(t, full, mounted, Learnt{})
	g.Expect(validation.IsDNS1123Label(built.Name)).To(BeEmpty())
	for _, value := range built.Labels {
		g.Expect(validation.IsValidLabelValue(value)).To(BeEmpty())
	}
	id, ok := ID(built)
	g.Expect(ok).To(BeTrue())
	g.Expect(id).To(Equal(record.ID{Namespace: "n", RunUID: "uid", Attempt: 2}))
}

func TestATightVariantLeavesTheGraderAlone(t *testing.T) {
	g := NewWithT(t)
	_, built := build(t, full, mounted+"\nresources: {limits: {memory: 32Mi}}", Learnt{})
	g.Expect(canonical(container(built, AgentContainer).Resources.Limits)).To(And(HaveKeyWithValue("memory", "32Mi"), HaveKeyWithValue("nvidia.com/gpu", "1")))
	g.Expect(canonical(container(built, "grader-0").Resources.Limits)).To(Equal(map[string]string{"cpu": "2", "memory": "4Gi", "ephemeral-storage": "3Gi"}))
}

func TestAMountedImageHasAWitnessUntilItIsPinned(t *testing.T) {
	g := NewWithT(t)
	plain, pin := `{instruction: x, environment: {image: i}, graders: [{name: g, unchanged: {}}]}`, "example.test/tool@sha256:"+strings.Repeat("a", 64)
	layout, built := build(t, plain, mounted, Learnt{})
	g.Expect(built.Spec.Containers).To(HaveLen(2))
	built.Status.ContainerStatuses = []corev1.ContainerStatus{{Name: AgentContainer, ImageID: "sha256:root"}}
	_, complete := layout.Images(built)
	g.Expect(complete).To(BeFalse())
	built.Status.ContainerStatuses = append(built.Status.ContainerStatuses, corev1.ContainerStatus{Name: built.Spec.Containers[1].Name, ImageID: pin})
	images, complete := layout.Images(built)
	g.Expect(complete).To(BeTrue())
	g.Expect(images).To(Equal(map[string]string{"i": "sha256:root", "example.test/tool:1": pin}))

	layout, built = build(t, plain, mounted, Learnt{Pins: images})
	g.Expect(built.Spec.Containers).To(ConsistOf(HaveField("Image", "i")))
	Strip(built)
	images, _ = layout.Images(built)
	g.Expect(images).To(HaveKeyWithValue("example.test/tool:1", pin))
}

func TestOpeningsAreOnlyPoliciesThatLetTrialsOut(t *testing.T) {
	_, built := build(t, full, mounted, Learnt{})
	for spec, breaches := range map[string]bool{
		`{policyTypes: [Egress], egress: [{ports: [{port: 53}]}]}`:                  true,
		`{policyTypes: [Egress]}`:                                                   false,
		`{policyTypes: [Ingress], ingress: [{}]}`:                                   false,
		`{policyTypes: [Egress], egress: [{}], podSelector: {matchLabels: {a: b}}}`: false,
		`{policyTypes: [Egress], egress: [{}], podSelector: {matchExpressions: [{key: ` + LabelRunUID + `, operator: DoesNotExist}]}}`: false,
	} {
		policies := []networkingv1.NetworkPolicy{*Policies(&plan.Plan{}, Fence{})[0], {}}
		policies[1].Name = "theirs"
		if err := yaml.UnmarshalStrict([]byte(spec), &policies[1].Spec); err != nil {
			t.Fatal(err)
		}
		if slices.ContainsFunc(Openings(policies), func(o Opening) bool { return o.Pods.Matches(labels.Set(built.Labels)) }) != breaches {
			t.Errorf("%s: want a breach to be %t", spec, breaches)
		}
	}
}

func TestOpenModeShutsTheClustersOwnPublicRanges(t *testing.T) {
	g := NewWithT(t)
	layout, _ := build(t, full+"\nnetwork: {mode: Open}", mounted, Learnt{})
	peers := Policies(layout.Plan, Fence{Internal: []netip.Prefix{netip.MustParsePrefix("2001:db8::/48"), netip.MustParsePrefix("198.51.100.0/24")}})[1].Spec.Egress[0].To
	g.Expect(peers[0].IPBlock.Except).To(ContainElements("169.254.0.0/16", "10.0.0.0/8", "198.51.100.0/24"))
	g.Expect(peers[1].IPBlock.Except).To(Equal([]string{"2001:db8::/48"}))
}
