package pod

import (
	"slices"
	"strconv"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"

	"cleanroom.dev/cleanroom/internal/record"
)

// Record joins a result with what the API server says of its pod and node, either of
// which may be nil.
func (l *Layout) Record(id record.ID, result record.Result, pod *corev1.Pod, node *corev1.Node, now time.Time) *record.Record {
	r := &record.Record{
		Format: record.Format, ID: id, Task: l.Task.Name, TaskDigest: l.Task.Digest, Variant: l.Variant.Name,
		Trial: l.Trial.Number, Seed: l.Plan.Seed(l.Trial), Outcome: result.Outcome(), Result: result, Finished: now,
	}
	if pod != nil {
		r.Pod, r.PodUID, r.Created, r.Infra = pod.Name, string(pod.UID), pod.CreationTimestamp.Time, l.infra(pod)
		if exact, err := time.Parse(time.RFC3339Nano, pod.Annotations[annotationCreated]); err == nil {
			r.Created = exact
		}
	}
	if node != nil {
		r.Infra.InstanceType = node.Labels[corev1.LabelInstanceTypeStable]
		r.Infra.KubeletVersion, r.Infra.RuntimeVersion = node.Status.NodeInfo.KubeletVersion, node.Status.NodeInfo.ContainerRuntimeVersion
	}
	return r
}

func (l *Layout) infra(pod *corev1.Pod) record.Infra {
	infra := record.Infra{TimeoutSeconds: l.Settings.Timeout.Seconds(), Node: pod.Spec.NodeName, Unfenced: IsUnfenced(pod)}
	infra.Images, _ = l.Images(pod)
	infra.Parallelism, _ = strconv.Atoi(pod.Annotations[AnnotationSlot])
	if pod.Spec.RuntimeClassName != nil {
		infra.RuntimeClass = *pod.Spec.RuntimeClassName
	}
	for _, container := range allContainers(pod) {
		if container.Name == AgentContainer {
			infra.Requests, infra.Limits = canonical(container.Resources.Requests), canonical(container.Resources.Limits)
		} else if !isOurs(container.Name) {
			infra.Injected = append(infra.Injected, container.Name)
		}
	}
	return infra
}

func isOurs(container string) bool {
	return container == AgentContainer || container == fenceContainer ||
		slices.ContainsFunc([]string{freshPrefix, servicePrefix, witnessPrefix}, func(prefix string) bool { return strings.HasPrefix(container, prefix) })
}

func canonical(list corev1.ResourceList) map[string]string {
	amounts := map[string]string{}
	for name, quantity := range list {
		amounts[string(name)] = quantity.String()
	}
	return amounts
}

// Strip drops what is never read from a cached pod, its credentials among it.
func Strip(pod *corev1.Pod) {
	pod.ManagedFields, pod.OwnerReferences = nil, nil
	for _, container := range allContainers(pod) {
		*container = corev1.Container{Name: container.Name, Image: container.Image, Resources: container.Resources}
	}
	for _, status := range allStatuses(pod) {
		*status = corev1.ContainerStatus{
			Name: status.Name, ImageID: status.ImageID, State: status.State,
			LastTerminationState: status.LastTerminationState, RestartCount: status.RestartCount,
		}
	}
	spec := pod.Spec
	pod.Spec = corev1.PodSpec{
		InitContainers: spec.InitContainers, Containers: spec.Containers, NodeName: spec.NodeName, RuntimeClassName: spec.RuntimeClassName,
		Volumes: slices.DeleteFunc(spec.Volumes, func(volume corev1.Volume) bool { return volume.Image == nil }),
	}
}
