package v1alpha1

import (
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/runtime"
)

// Placement passes through to a trial's pod. The task's is laid down first, then the
// run's, then the variant's: maps merge by key, lists add up, and the rest replaces.
type Placement struct {
	// nodeSelector is the pod's nodeSelector.
	// +kubebuilder:validation:MaxProperties=32
	// +optional
	NodeSelector map[string]string `json:"nodeSelector,omitempty"`
	// tolerations are the pod's tolerations.
	// +kubebuilder:validation:MaxItems=32
	// +listType=atomic
	// +optional
	Tolerations []corev1.Toleration `json:"tolerations,omitempty"`
	// affinity is the pod's affinity. It is checked when a run starts, since its
	// schema would make the CRD too large for client-side apply.
	// +kubebuilder:pruning:PreserveUnknownFields
	// +optional
	Affinity *runtime.RawExtension `json:"affinity,omitempty"`
	// runtimeClassName is the pod's runtimeClassName.
	// +kubebuilder:validation:MaxLength=253
	// +optional
	RuntimeClassName string `json:"runtimeClassName,omitempty"`
	// priorityClassName is the pod's priorityClassName.
	// +kubebuilder:validation:MaxLength=253
	// +optional
	PriorityClassName string `json:"priorityClassName,omitempty"`
	// imagePullSecrets are the pod's imagePullSecrets.
	// +kubebuilder:validation:MaxItems=16
	// +listType=atomic
	// +optional
	ImagePullSecrets []corev1.LocalObjectReference `json:"imagePullSecrets,omitempty"`
	// labels are added to the pod.
	// +kubebuilder:validation:MaxProperties=32
	// +optional
	Labels map[string]string `json:"labels,omitempty"`
	// annotations are added to the pod.
	// +kubebuilder:validation:MaxProperties=32
	// +optional
	Annotations map[string]string `json:"annotations,omitempty"`
	// onePerNode keeps every other trial, of any run, off the pod's node.
	// +optional
	OnePerNode *bool `json:"onePerNode,omitempty"`
}
