// Package trial holds the parts of the API that the runner reads too. It imports
// nothing of Kubernetes, which keeps the runner small.
// +kubebuilder:object:generate=true
package trial
