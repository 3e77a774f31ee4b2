package pod

import (
	"cmp"
	"fmt"
	"regexp"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"cleanroom.dev/cleanroom/api/v1alpha1"
	"cleanroom.dev/cleanroom/internal/protocol"
	"cleanroom.dev/cleanroom/internal/record"
)

// pulling finds the image in the messages of the kubelet and of containerd.
var pulling = regexp.MustCompile(`image "([^"]+)"`)

// denial is a registry's answer, as against its silence.
var denial = regexp.MustCompile(`(?i)not found|manifest unknown|denied|unauthorized|forbidden`)

// StartProblem keeps a pod from starting.
type StartProblem struct {
	Message string
	// MayPass is true for a problem that the kubelet tries again, such as a failed pull.
	MayPass bool
	// Image is set when an image cannot be pulled.
	Image string
	// Denied says that the registry has no such image, or will not give it.
	Denied  bool
	StopRun string
}

// Result is the ruling on a pod that the problem ended.
func (p *StartProblem) Result() record.Result {
	return record.Result{Ending: record.StartFailed, Message: p.Message, StopRun: p.StopRun}
}

// ImageVolumesMessage explains ReasonImageVolumesUnsupported.
const ImageVolumesMessage = "this cluster does not mount image volumes, which every trial needs; use Kubernetes 1.35 or later " +
	"(or turn on the ImageVolume feature gate) with containerd 2.1 or CRI-O 1.33 or later"

// Stuck returns what keeps a pod from starting, if anything. It must not be asked once
// the agent may have started, as it believes termination messages.
func Stuck(pod *corev1.Pod) *StartProblem {
	if failure := startFailure(pod); failure != nil {
		return failure
	}
	for _, status := range allStatuses(pod) {
		waiting := status.State.Waiting
		if waiting == nil || waiting.Reason == "" || waiting.Reason == "ContainerCreating" || waiting.Reason == "PodInitializing" ||
			strings.Contains(waiting.Message, "pull QPS exceeded") { // That is the kubelet's own queue.
			continue
		}
		message := fmt.Sprintf("container %s: %s: %s", status.Name, waiting.Reason, waiting.Message)
		if last := status.LastTerminationState.Terminated; last != nil {
			message = fmt.Sprintf("container %s keeps ending, last with exit code %d (%s)", status.Name, last.ExitCode, last.Reason)
		}
		problem := &StartProblem{Message: message, MayPass: waiting.Reason != "InvalidImageName" && waiting.Reason != "ErrImageNeverPull"}
		if image := pulling.FindStringSubmatch(waiting.Message); image != nil && strings.Contains(waiting.Reason, "ImagePull") {
			problem.Image, problem.Denied = image[1], denial.MatchString(waiting.Message)
		}
		return problem
	}
	return nil
}

// startFailure finds a container of ours that ended badly.
func startFailure(pod *corev1.Pod) *StartProblem {
	for _, status := range allStatuses(pod) {
		died := status.State.Terminated
		if died == nil || died.ExitCode == 0 || !isOurs(status.Name) || strings.HasPrefix(status.Name, servicePrefix) {
			continue
		}
		switch {
		case status.Name == fenceContainer && died.ExitCode == protocol.ExitUnfenced:
			return &StartProblem{Message: protocol.UnfencedMessage, StopRun: v1alpha1.ReasonNetworkNotFenced}
		case died.Reason == "StartError" && strings.Contains(died.Message, protocol.RunnerPath+": no such file"):
			return &StartProblem{Message: ImageVolumesMessage, StopRun: v1alpha1.ReasonImageVolumesUnsupported}
		}
		return &StartProblem{Message: fmt.Sprintf("container %s ended before the agent started, with exit code %d (%s) %.600s",
			status.Name, died.ExitCode, died.Reason, died.Message)}
	}
	return nil
}

// Unscheduled says why a pod has no node, if the scheduler has said.
func Unscheduled(pod *corev1.Pod) string {
	if scheduled := condition(pod, corev1.PodScheduled); scheduled.Status == corev1.ConditionFalse {
		return cmp.Or(scheduled.Message, scheduled.Reason)
	}
	return ""
}
