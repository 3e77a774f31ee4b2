package v1alpha1

// NoiseSweep is what the infrastructure alone did to one agent's score.
type NoiseSweep struct {
	// summary is one line for a paper.
	// +kubebuilder:validation:MaxLength=1280
	Summary string `json:"summary"`
	// varied names the infra variables that differ among the settings.
	// +kubebuilder:validation:MaxItems=16
	// +kubebuilder:validation:items:MaxLength=128
	// +listType=atomic
	// +optional
	Varied []string `json:"varied,omitempty"`
	// settings are the variants, from the tightest to the most generous: by memory limit, CPU limit,
	// timeout and requests, then in the order of the spec.
	// +kubebuilder:validation:MaxItems=32
	// +listType=atomic
	Settings []NoiseSetting `json:"settings"`
	// shift is the most generous setting minus the tightest.
	// +optional
	Shift *Comparison `json:"shift,omitempty"`
	// spread is the highest score minus the lowest. Its interval allows for their being picked after the
	// fact.
	// +optional
	Spread *Estimate `json:"spread,omitempty"`
	// sensitiveTasks are the tasks whose rate depends on the setting, largest gap first.
	// +kubebuilder:validation:MaxItems=20
	// +listType=atomic
	// +optional
	SensitiveTasks []SensitiveTask `json:"sensitiveTasks,omitempty"`
	// headroom is given when the sweep varies headroom.
	// +optional
	Headroom *HeadroomFinding `json:"headroom,omitempty"`
	// suggestions are requests and limits from measured peaks, for sensitive tasks first and then the
	// hungriest.
	// +kubebuilder:validation:MaxItems=50
	// +listType=atomic
	// +optional
	Suggestions []ResourceSuggestion `json:"suggestions,omitempty"`
	// omitted counts what each list here left out.
	// +optional
	Omitted Omitted `json:"omitted,omitempty"`
}

// NoiseSetting is one variant of a sweep.
type NoiseSetting struct {
	// variant is the variant's name.
	// +kubebuilder:validation:MaxLength=63
	Variant string `json:"variant"`
	// passRate is the variant's pass rate.
	// +optional
	PassRate *Estimate `json:"passRate,omitempty"`
	// limitEndingRate is the rate at which its graded trials ran into a limit.
	// +optional
	LimitEndingRate *float64 `json:"limitEndingRate,omitempty"`
}

// SensitiveTask is a task whose rate fell where it hit more limits, or by more than chance explains.
type SensitiveTask struct {
	// task is the task's name.
	// +kubebuilder:validation:MaxLength=253
	Task string `json:"task"`
	// lowest is where the task did worst.
	Lowest SettingRate `json:"lowest"`
	// highest is where the task did best.
	Highest SettingRate `json:"highest"`
}

// SettingRate is one task's result under one setting.
type SettingRate struct {
	// variant is the variant's name.
	// +kubebuilder:validation:MaxLength=63
	Variant string `json:"variant"`
	// passRate is the task's own rate.
	PassRate float64 `json:"passRate"`
	// limitEndings counts its trials that ran into a limit.
	LimitEndings int32 `json:"limitEndings"`
}

// HeadroomResult says what a sweep shows about headroom.
// +kubebuilder:validation:Enum=Found;NoneEnough;CannotTell
type HeadroomResult string

// The results of a search for enough headroom.
const (
	HeadroomFound      HeadroomResult = "Found"
	HeadroomNoneEnough HeadroomResult = "NoneEnough"
	HeadroomCannotTell HeadroomResult = "CannotTell"
)

// HeadroomFinding is the smallest headroom that scores within a margin of the most generous setting.
type HeadroomFinding struct {
	// result is Found, NoneEnough if even the next tighter headroom loses more than the margin, or
	// CannotTell.
	Result HeadroomResult `json:"result"`
	// smallest is the smallest headroom whose whole interval, like that of each larger one, is within the
	// margin.
	// +optional
	Smallest *float64 `json:"smallest,omitempty"`
	// margin is spec.noiseMargin.
	Margin float64 `json:"margin"`
	// message says the same in words.
	// +kubebuilder:validation:MaxLength=384
	Message string `json:"message"`
}

// ResourceSuggestion is what a task needs, going by its highest use under any setting.
type ResourceSuggestion struct {
	// task is the task's name.
	// +kubebuilder:validation:MaxLength=253
	Task string `json:"task"`
	// memoryRequest is the highest peak, or the highest limit at which a trial ran out of memory.
	// +kubebuilder:validation:MaxLength=32
	MemoryRequest string `json:"memoryRequest"`
	// memoryLimit is one and a half times the request.
	// +kubebuilder:validation:MaxLength=32
	MemoryLimit string `json:"memoryLimit"`
	// cpuRequest is the highest mean use of a trial, taken over a second at least.
	// +kubebuilder:validation:MaxLength=32
	// +optional
	CPURequest string `json:"cpuRequest,omitempty"`
	// cpuLimit is twice the request.
	// +kubebuilder:validation:MaxLength=32
	// +optional
	CPULimit string `json:"cpuLimit,omitempty"`
	// atLeast says that a limit held down the use that was measured, so the task may need more.
	// +optional
	AtLeast bool `json:"atLeast,omitempty"`
}
