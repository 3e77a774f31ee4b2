package record

import "time"

// Measured is what the runner saw from inside the agent's container. It is
// empty when the agent never started, and holds only Machine and AgentStarted
// when the runner died with the agent.
type Measured struct {
	Machine Machine `json:"machine,omitzero"`
	// Ready is when files and setup were done; the pod may then have been parked.
	Ready        time.Time `json:"ready,omitzero"`
	AgentStarted time.Time `json:"agentStarted,omitzero"`
	AgentSeconds float64   `json:"agentSeconds,omitempty"`
	// WaitedSeconds is how long the agent's clock stood still for our gateway.
	WaitedSeconds  float64 `json:"waitedSeconds,omitempty"`
	GradingSeconds float64 `json:"gradingSeconds,omitempty"`
	// PeakMemoryBytes is the container's peak up to the agent's end, page cache included.
	PeakMemoryBytes int64 `json:"peakMemoryBytes,omitempty"`
	// The CPU figures cover the agent's time alone.
	CPUSeconds       float64 `json:"cpuSeconds,omitempty"`
	Periods          int64   `json:"periods,omitempty"`
	ThrottledPeriods int64   `json:"throttledPeriods,omitempty"`
	ThrottledSeconds float64 `json:"throttledSeconds,omitempty"`
	OOMKills         int64   `json:"oomKills,omitempty"`
	// DiskBytes is measured only under a disk limit.
	DiskBytes int64 `json:"diskBytes,omitempty"`
}

// Machine is the hardware and kernel as the agent saw them.
type Machine struct {
	Architecture  string `json:"architecture,omitempty"`
	CPUModel      string `json:"cpuModel,omitempty"`
	VisibleCores  int    `json:"visibleCores,omitempty"`
	Kernel        string `json:"kernel,omitempty"`
	CgroupVersion int    `json:"cgroupVersion,omitempty"`
}

// Infra is what the API server says of the pod as admitted, and of its node.
type Infra struct {
	// Requests and Limits are those of the agent's container, as canonical quantities.
	Requests       map[string]string `json:"requests,omitempty"`
	Limits         map[string]string `json:"limits,omitempty"`
	TimeoutSeconds float64           `json:"timeoutSeconds,omitempty"`
	// Images maps each image, as the task or run names it, to the ID that the node ran.
	Images         map[string]string `json:"images,omitempty"`
	RuntimeClass   string            `json:"runtimeClass,omitempty"`
	Node           string            `json:"node,omitempty"`
	InstanceType   string            `json:"instanceType,omitempty"`
	KubeletVersion string            `json:"kubeletVersion,omitempty"`
	RuntimeVersion string            `json:"runtimeVersion,omitempty"`
	// Injected names the containers that something else added to the pod.
	Injected []string `json:"injected,omitempty"`
	// Parallelism is the run's setting when the agent got its slot; 0 if it got none.
	Parallelism int `json:"parallelism,omitempty"`
	// Unfenced says that the operator was told not to insist on the network fence.
	Unfenced bool `json:"unfenced,omitempty"`
}
