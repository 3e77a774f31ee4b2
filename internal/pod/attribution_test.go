package pod

import (
	"strings"
	"testing"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"cleanroom.dev/cleanroom/api/v1alpha1"
	"cleanroom.dev/cleanroom/internal/protocol"
	"cleanroom.dev/cleanroom/internal/record"
)

type change func(*corev1.Pod)

func at(second int) metav1.Time { return metav1.NewTime(time.Unix(1_800_000_000+int64(second), 0)) }

func diedAt(second int, code int32, reason, message string) change {
	return func(pod *corev1.Pod) {
		pod.Status.ContainerStatuses = []corev1.ContainerStatus{{Name: AgentContainer, State: corev1.ContainerState{
			Terminated: &corev1.ContainerStateTerminated{ExitCode: code, Reason: reason, Message: message, FinishedAt: at(second)},
		}}}
	}
}

func deletedAt(second int) change {
	return func(pod *corev1.Pod) {
		pod.DeletionTimestamp, pod.DeletionGracePeriodSeconds = new(at(second+gracePeriodSeconds)), new(int64(gracePeriodSeconds))
	}
}

func deletedWithoutGraceAt(second int) change {
	return func(pod *corev1.Pod) {
		pod.DeletionTimestamp, pod.DeletionGracePeriodSeconds = new(at(second)), new(int64(0))
	}
}

func withCondition(kind corev1.PodConditionType, status corev1.ConditionStatus, second int) change {
	return func(pod *corev1.Pod) {
		pod.Status.Conditions = append(pod.Status.Conditions, corev1.PodCondition{Type: kind, Status: status, LastTransitionTime: at(second)})
	}
}

func targetedAt(second int) change {
	return withCondition(corev1.DisruptionTarget, corev1.ConditionTrue, second)
}

func failedByKubelet(reason, message string) change {
	return func(pod *corev1.Pod) {
		diedAt(0, 137, "Error", "")(pod)
		pod.Status.Phase, pod.Status.Reason, pod.Status.Message = corev1.PodFailed, reason, message
	}
}

func pressure(resource, user string) change {
	return failedByKubelet("Evicted", "The node was low on resource: "+resource+". Threshold quantity: 100Mi, available: 90Mi. "+user)
}

func podWith(changes ...change) *corev1.Pod {
	pod := &corev1.Pod{}
	for _, apply := range changes {
		apply(pod)
	}
	return pod
}

func TestRuleBlamesOnlyOnEvidence(t *testing.T) {
	forged := "Evicted: node was drained; " + protocol.RunnerPath + ": no such file"
	for name, c := range map[string]struct {
		pod      *corev1.Pod
		progress Progress
		want     record.Ending
	}{
		"137 with no reason":                {podWith(diedAt(0, 137, "Error", "")), AgentAtWork, record.Killed},
		"137 with a disruption":             {podWith(targetedAt(0), diedAt(2, 137, "Error", "")), AgentAtWork, record.Disrupted},
		"a disruption that was given up":    {podWith(withCondition(corev1.DisruptionTarget, corev1.ConditionFalse, 0), diedAt(2, 137, "Error", "")), AgentAtWork, record.Killed},
		"a forged termination message":      {podWith(diedAt(0, protocol.ExitUnfenced, "Error", forged)), AgentAtWork, record.Killed},
		"exit 0 with no result":             {podWith(diedAt(0, 0, "Completed", "")), AgentAtWork, record.Killed},
		"the whole container out of memory": {podWith(diedAt(0, 137, "OOMKilled", "")), AgentAtWork, record.OutOfMemory},
		"out of memory in grading":          {podWith(diedAt(0, 137, "OOMKilled", "")), Grading, record.GraderLimit},
		"out of memory in setup":            {podWith(diedAt(0, 137, "OOMKilled", "")), NotStarted, record.StartFailed},
		"out of memory, then collected":     {podWith(diedAt(0, 137, "OOMKilled", ""), deletedAt(0)), AgentAtWork, record.OutOfMemory},
		"dead, then drained":                {podWith(diedAt(0, 137, "Error", ""), targetedAt(5), deletedAt(5)), AgentAtWork, record.Killed},
		"deleted while running":             {podWith(deletedAt(0)), AgentAtWork, record.Disrupted},
		"deleted, then killed":              {podWith(deletedAt(0), diedAt(2, 137, "Error", "")), Grading, record.Disrupted},
		"a child's old OOM, then deleted":   {podWith(deletedAt(0), diedAt(2, 137, "OOMKilled", "")), AgentAtWork, record.Disrupted},
		"deleted, killed, and finished off": {podWith(diedAt(2, 137, "Error", ""), deletedWithoutGraceAt(3)), AgentAtWork, record.Disrupted},
		"killed, and collected much later":  {podWith(diedAt(2, 137, "Error", ""), deletedWithoutGraceAt(300)), AgentAtWork, record.Killed},
		"out of memory, collected at once":  {podWith(diedAt(2, 137, "OOMKilled", ""), deletedWithoutGraceAt(3)), AgentAtWork, record.OutOfMemory},
		"its scratch volume":                {podWith(failedByKubelet("Evicted", `Usage of EmptyDir volume "scratch" exceeds the limit "4Gi". `)), AgentAtWork, record.OutOfDisk},
		"an injected volume":                {podWith(failedByKubelet("Evicted", `Usage of EmptyDir volume "mesh" exceeds the limit "1Mi". `)), AgentAtWork, record.Disrupted},
		"a grader's disk":                   {podWith(failedByKubelet("Evicted", `Container grader-0 exceeded its local ephemeral storage limit "3Gi". `)), Grading, record.GraderLimit},
		"deleted while parked":              {podWith(deletedAt(0)), NotStarted, record.Disrupted},
		"the node rebooted":                 {podWith(diedAt(0, 255, "Unknown", "")), AgentAtWork, record.Disrupted},
		"the node shut down":                {podWith(failedByKubelet("Terminated", "node shutdown")), AgentAtWork, record.Disrupted},
		"its own disk limit": {podWith(failedByKubelet("Evicted",
			`Container agent exceeded its local ephemeral storage limit "10Mi". `)), AgentAtWork, record.OutOfDisk},
		"its pod's disk limit": {podWith(failedByKubelet("Evicted",
			"Pod ephemeral local storage usage exceeds the total limit of containers 10Mi. ")), AgentAtWork, record.OutOfDisk},
		"others' pressure": {podWith(pressure("memory", ""), targetedAt(3)), AgentAtWork, record.Disrupted},
		"pressure, above its request": {podWith(pressure("memory",
			"Container agent was using 900Mi, request is 64Mi, has larger consumption of memory. "), targetedAt(3)), AgentAtWork, record.OutOfMemory},
		"pressure, a few bytes and no request": {podWith(pressure("ephemeral-storage",
			"Container agent was using 40Ki, request is 0, has larger consumption of ephemeral-storage. ")), AgentAtWork, record.Disrupted},
		"pressure, a full disk and no request": {podWith(pressure("ephemeral-storage",
			"Container agent was using 80Gi, request is 0, has larger consumption of ephemeral-storage. ")), AgentAtWork, record.OutOfDisk},
		"pressure, a sidecar above its request": {podWith(pressure("memory",
			"Container mesh was using 900Mi, request is 64Mi, has larger consumption of memory. ")), AgentAtWork, record.Disrupted},
	} {
		if got := Rule(c.pod, c.progress); got.Ending != c.want || got.StopRun != "" || got.Message == "" {
			t.Errorf("%s: got %+v, want %s with a message", name, got, c.want)
		}
	}
}

func TestSilenceIsTheAgentsUnlessTheNodeIsGone(t *testing.T) {
	for ready, want := range map[corev1.ConditionStatus]record.Ending{corev1.ConditionTrue: record.Killed, corev1.ConditionUnknown: record.Disrupted} {
		node := &corev1.Node{Status: corev1.NodeStatus{Conditions: []corev1.NodeCondition{{Type: corev1.NodeReady, Status: ready}}}}
		if got := RuleSilent(node, AgentAtWork); got.Ending != want {
			t.Errorf("on a node whose Ready is %s: got %s, want %s", ready, got.Ending, want)
		}
	}
}

func TestStuckNamesTheCause(t *testing.T) {
	waiting := func(reason, message string) *corev1.Pod {
		return &corev1.Pod{Status: corev1.PodStatus{ContainerStatuses: []corev1.ContainerStatus{{
			Name: AgentContainer, State: corev1.ContainerState{Waiting: &corev1.ContainerStateWaiting{Reason: reason, Message: message}},
		}}}}
	}
	if problem := Stuck(waiting("ContainerCreating", "")); problem != nil {
		t.Errorf("a pod that is starting is stuck: %+v", problem)
	}
	if problem := Stuck(waiting("InvalidImageName", "bad")); problem == nil || problem.MayPass {
		t.Errorf("an invalid name gives %+v", problem)
	}
	if problem := Stuck(waiting("ImagePullBackOff", `Back-off pulling image "a/b:1": not found`)); problem == nil || !problem.MayPass || problem.Image != "a/b:1" || !problem.Denied {
		t.Errorf("a failed pull gives %+v", problem)
	}
	if problem := Stuck(waiting("ErrImagePull", `failed to pull image "a/b:1": 503 Service Unavailable`)); problem == nil || problem.Denied {
		t.Errorf("a registry's outage gives %+v", problem)
	}
	noVolume := podWith(diedAt(0, 128, "StartError", "exec: stat "+protocol.RunnerPath+": no such file or directory"))
	if got := Rule(noVolume, NotStarted); got.StopRun != v1alpha1.ReasonImageVolumesUnsupported || !strings.Contains(got.Message, "containerd") {
		t.Errorf("a runtime without image volumes gives %+v", got)
	}
}
