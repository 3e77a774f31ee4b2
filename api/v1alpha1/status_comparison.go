package v1alpha1

// ComparisonVerdict says how one side compares with another.
// +kubebuilder:validation:Enum=Better;Worse;Indistinguishable
type ComparisonVerdict string

// The verdicts of a comparison. Indistinguishable does not mean equal: the interval says what may be hidden.
const (
	Better            ComparisonVerdict = "Better"
	Worse             ComparisonVerdict = "Worse"
	Indistinguishable ComparisonVerdict = "Indistinguishable"
)

// Comparison is a variant's pass rate minus another's.
type Comparison struct {
	// variant is the variant that is judged.
	// +kubebuilder:validation:MaxLength=63
	Variant string `json:"variant"`
	// against is the variant that it is set against.
	// +kubebuilder:validation:MaxLength=63
	Against string `json:"against"`
	// baseline is the run to which against belongs. It is absent within one run.
	// +kubebuilder:validation:MaxLength=253
	// +optional
	Baseline string `json:"baseline,omitempty"`
	// difference is variant minus against. Its interval excludes 0 exactly when the verdict is Better or
	// Worse.
	// +optional
	Difference *Estimate `json:"difference,omitempty"`
	// bootstrap is the paired difference with the percentile interval from resampling tasks. It decides
	// nothing.
	// +optional
	Bootstrap *Estimate `json:"bootstrap,omitempty"`
	// test is SignFlip or McNemar on paired tasks, and Newcombe or Fisher when no task is shared.
	// +kubebuilder:validation:MaxLength=16
	// +optional
	Test string `json:"test,omitempty"`
	// pValue is the test's two-sided p-value.
	// +optional
	PValue *float64 `json:"pValue,omitempty"`
	// adjustedPValue is pValue after Holm's correction across variants. It decides the verdict, at 0.05.
	// +optional
	AdjustedPValue *float64 `json:"adjustedPValue,omitempty"`
	// verdict is absent when there is nothing graded to compare.
	// +optional
	Verdict ComparisonVerdict `json:"verdict,omitempty"`
	// tooFewTasks says that under six tasks were compared, which allows no verdict but Indistinguishable.
	// +optional
	TooFewTasks bool `json:"tooFewTasks,omitempty"`
	// detectableDifference is the smallest true difference that this pairing detects four times in five,
	// before correction.
	// +optional
	DetectableDifference *float64 `json:"detectableDifference,omitempty"`
	// tasks says which tasks were compared and how they moved.
	Tasks ComparedTasks `json:"tasks"`
	// infraDifferences names the infra variables that differ between the sides.
	// +kubebuilder:validation:MaxItems=16
	// +kubebuilder:validation:items:MaxLength=128
	// +listType=atomic
	// +optional
	InfraDifferences []string `json:"infraDifferences,omitempty"`
	// confounded says that the agent differs too, so the difference cannot be put down to either.
	// +optional
	Confounded bool `json:"confounded,omitempty"`
	// message gives the cautions that apply.
	// +kubebuilder:validation:MaxLength=384
	// +optional
	Message string `json:"message,omitempty"`
	// omitted counts what each list here left out.
	// +optional
	Omitted Omitted `json:"omitted,omitempty"`
}

// ComparedTasks accounts for the tasks of both sides. Only tasks with equal digests are paired.
type ComparedTasks struct {
	// paired counts the tasks that were graded on both sides.
	Paired int32 `json:"paired"`
	// ungraded counts the shared tasks that lack a graded trial on a side.
	// +optional
	Ungraded int32 `json:"ungraded,omitempty"`
	// changed counts the tasks that have one name and different digests.
	// +optional
	Changed int32 `json:"changed,omitempty"`
	// onlyInVariant counts the tasks that the baseline lacks.
	// +optional
	OnlyInVariant int32 `json:"onlyInVariant,omitempty"`
	// onlyInAgainst counts the tasks that only the baseline has.
	// +optional
	OnlyInAgainst int32 `json:"onlyInAgainst,omitempty"`
	// improved counts the paired tasks whose rate rose.
	Improved int32 `json:"improved"`
	// regressed counts the paired tasks whose rate fell.
	Regressed int32 `json:"regressed"`
	// improvedNames lists tasks whose rate rose, largest change first.
	// +kubebuilder:validation:MaxItems=20
	// +kubebuilder:validation:items:MaxLength=253
	// +listType=atomic
	// +optional
	ImprovedNames []string `json:"improvedNames,omitempty"`
	// regressedNames lists tasks whose rate fell, largest change first.
	// +kubebuilder:validation:MaxItems=20
	// +kubebuilder:validation:items:MaxLength=253
	// +listType=atomic
	// +optional
	RegressedNames []string `json:"regressedNames,omitempty"`
}
