package pod

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"syscall"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	"k8s.io/utils/ptr"

	"cleanroom.dev/cleanroom/internal/record"
)

// Progress is how far the gateway saw a trial get.
type Progress int

// The points that decide whose fault an ending is.
const (
	NotStarted Progress = iota
	AgentAtWork
	Grading
)

// undeclaredShare is how much of a resource a container that requested none may use
// before an eviction is its own doing. By the kubelet's rule, one byte would be.
const undeclaredShare = 1 << 30

// overRequest is how the kubelet names a container in an eviction for node pressure.
var overRequest = regexp.MustCompile(`Container (\S+) was using (\S+), request is (\S+), has larger consumption of (memory|ephemeral-storage)`)

// ownDiskLimit is how the kubelet words an eviction for the pod's own disk limits.
var ownDiskLimit = regexp.MustCompile(
	`Container (\S+) exceeded its local ephemeral storage limit|Usage of EmptyDir volume "([^"]+)"|ephemeral local storage usage exceeds`)

// finalDeleteLag is how long after a container's death the kubelet may finish deleting its pod.
const finalDeleteLag = 30 * time.Second

// IsOver reports whether no result can be expected from the pod any more.
func IsOver(pod *corev1.Pod) bool { return pod.DeletionTimestamp != nil || IsDead(pod) }

// IsDead reports whether the agent's container has stopped, or will never start.
func IsDead(pod *corev1.Pod) bool {
	return pod.Status.Phase == corev1.PodFailed || pod.Status.Phase == corev1.PodSucceeded || agentState(pod).Terminated != nil
}

// IsRunning reports whether the runner is up.
func IsRunning(pod *corev1.Pod) bool { return agentState(pod).Running != nil }

func agentState(pod *corev1.Pod) corev1.ContainerState {
	for i := range pod.Status.ContainerStatuses {
		if status := &pod.Status.ContainerStatuses[i]; status.Name == AgentContainer {
			return status.State
		}
	}
	return corev1.ContainerState{}
}

func condition(pod *corev1.Pod, kind corev1.PodConditionType) corev1.PodCondition {
	for _, found := range pod.Status.Conditions {
		if found.Type == kind {
			return found
		}
	}
	return corev1.PodCondition{}
}

// Rule says what became of a pod that is over and sent no result. Once the agent has
// started, only what the API server and the kubelet say can make an infra ending:
// exit codes and termination messages are the agent's to forge.
func Rule(pod *corev1.Pod, progress Progress) record.Result {
	died, disruption := agentState(pod).Terminated, disruptionOf(pod)
	var ending record.Ending
	var message string
	switch evicted := evictedFor(pod); {
	case evicted != "" && progress != NotStarted:
		ending, message = evicted, "evicted: "+pod.Status.Message
	case evicted != "":
		ending, message = record.StartFailed, "evicted before the agent started: "+pod.Status.Message
	case disruption != "":
		ending, message = record.Disrupted, disruption
	case progress == NotStarted:
		return cmp.Or(startFailure(pod), &StartProblem{Message: "the pod ended before the agent started"}).Result()
	case died != nil && died.Reason == "OOMKilled":
		ending, message = record.OutOfMemory, "the kernel killed the whole container for want of memory"
	default:
		ending, message = record.Killed, fmt.Sprintf("the container died after the agent started, with exit code %d", ptr.Deref(died, corev1.ContainerStateTerminated{}).ExitCode)
	}
	if progress == Grading && (ending == record.OutOfMemory || ending == record.Killed) {
		ending, message = record.GraderLimit, "during grading, "+message
	}
	return record.Result{Ending: ending, Message: message}
}

// evictedFor returns the limit ending of an eviction that the pod brought on itself.
func evictedFor(pod *corev1.Pod) record.Ending {
	if pod.Status.Reason != "Evicted" {
		return ""
	}
	if match := ownDiskLimit.FindStringSubmatch(pod.Status.Message); match != nil {
		switch full := match[1] + match[2]; {
		case strings.HasPrefix(full, freshPrefix):
			return record.GraderLimit
		case full == "" || full == scratchVolume || isOurs(full):
			return record.OutOfDisk
		}
		return "" // It was injected.
	}
	for _, match := range overRequest.FindAllStringSubmatch(pod.Status.Message, -1) {
		used, err := resource.ParseQuantity(match[2])
		if match[1] != AgentContainer || err != nil || (match[3] == "0" && used.Value() < undeclaredShare) {
			continue
		}
		if match[4] == string(corev1.ResourceMemory) {
			return record.OutOfMemory
		}
		return record.OutOfDisk
	}
	return ""
}

// disruptionOf describes what the cluster did to the pod, unless its container had died already.
func disruptionOf(pod *corev1.Pod) string {
	died, target := agentState(pod).Terminated, condition(pod, corev1.DisruptionTarget)
	if died != nil && (died.Reason == "ContainerStatusUnknown" || died.Reason == "Unknown") {
		return "the node lost track of the container. " + cmp.Or(target.Message, pod.Status.Message)
	}
	// The runner outlasts SIGTERM, so a container that the cluster stops dies seconds later.
	diedBy := func(moment time.Time) bool {
		return died != nil && !died.FinishedAt.IsZero() &&
			(died.FinishedAt.Time.Before(moment) || (died.Reason == "OOMKilled" && died.FinishedAt.Time.Equal(moment)))
	}
	switch {
	case pod.Status.Reason != "": // The kubelet dates its own condition after the killing.
		return pod.Status.Reason + ": " + pod.Status.Message
	case target.Status == corev1.ConditionTrue && !diedBy(target.LastTransitionTime.Time):
		return target.Reason + ": " + target.Message
	case pod.DeletionTimestamp != nil && !diedBy(earliestDeletion(pod, died)):
		return "the pod was deleted"
	}
	return ""
}

// earliestDeletion is when the deletion may have been asked for. The kubelet finishes
// one with a second request, without grace, which moves the timestamp to just after its SIGKILL.
func earliestDeletion(pod *corev1.Pod, died *corev1.ContainerStateTerminated) time.Time {
	grace := time.Duration(ptr.Deref(pod.DeletionGracePeriodSeconds, 0)) * time.Second
	if grace == 0 && died != nil && died.ExitCode == 128+int32(syscall.SIGKILL) && died.Reason != "OOMKilled" {
		grace = finalDeleteLag
	}
	return pod.DeletionTimestamp.Add(-grace)
}

// AwaitsReason reports whether the agent's container died of nothing that the pod shows
// yet. The kubelet gives an eviction's reason only once all containers have stopped.
func AwaitsReason(pod *corev1.Pod) bool {
	died := agentState(pod).Terminated
	return died != nil && died.Reason != "OOMKilled" && pod.Status.Phase == corev1.PodRunning && pod.DeletionTimestamp == nil
}

// RuleSilent ends a pod that is far past all its clocks. Silence is no evidence of an
// infra fault, since an agent can starve the runner, unless the node is reported gone.
func RuleSilent(node *corev1.Node, progress Progress) record.Result {
	switch {
	case node != nil && slices.ContainsFunc(node.Status.Conditions, func(found corev1.NodeCondition) bool {
		return found.Type == corev1.NodeReady && found.Status != corev1.ConditionTrue
	}):
		return record.Result{Ending: record.Disrupted, Message: "the pod's node stopped reporting"}
	case progress == NotStarted:
		return record.Result{Ending: record.StartFailed, Message: "the runner did not get the agent started within startTimeout; check that trial pods can reach the gateway"}
	default:
		return record.Result{Ending: record.Killed, Message: "the runner stopped answering after the agent started"}
	}
}
