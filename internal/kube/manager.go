package kube

import (
	"errors"
	"slices"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/runtime"
	clientgoscheme "k8s.io/client-go/kubernetes/scheme"
	"sigs.k8s.io/controller-runtime/pkg/cache"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/manager"

	"cleanroom.dev/cleanroom/api/v1alpha1"
	"cleanroom.dev/cleanroom/internal/pod"
)

// Scheme knows the built-in kinds and ours.
func Scheme() (*runtime.Scheme, error) {
	scheme := runtime.NewScheme()
	return scheme, errors.Join(clientgoscheme.AddToScheme(scheme), v1alpha1.AddToScheme(scheme))
}

// ManagerOptions cache only our own pods and the little we read of nodes. Secrets,
// ConfigMaps and Services are read by name, so the manager needs no right to list them.
func ManagerOptions() (manager.Options, error) {
	scheme, schemeErr := Scheme()
	ours, selectorErr := labels.Parse(pod.LabelRunUID)
	return manager.Options{
		Scheme: scheme,
		Cache: cache.Options{
			DefaultTransform: cache.TransformStripManagedFields(),
			ByObject: map[client.Object]cache.ByObject{
				&corev1.Pod{}:        {Label: ours, Transform: transform(pod.Strip)},
				&corev1.Node{}:       {Transform: transform(stripNode)},
				&v1alpha1.EvalTask{}: {Transform: transform(stripTask)},
			},
		},
		Client: client.Options{Cache: &client.CacheOptions{
			DisableFor: []client.Object{&corev1.Secret{}, &corev1.ConfigMap{}, &corev1.Service{}},
		}},
	}, errors.Join(schemeErr, selectorErr)
}

func transform[T client.Object](strip func(T)) func(any) (any, error) {
	return func(object any) (any, error) {
		if typed, ok := object.(T); ok {
			strip(typed)
		}
		return object, nil
	}
}

func stripNode(node *corev1.Node) {
	*node = corev1.Node{
		ObjectMeta: metav1.ObjectMeta{
			Name: node.Name, UID: node.UID, ResourceVersion: node.ResourceVersion,
			Labels: map[string]string{corev1.LabelInstanceTypeStable: node.Labels[corev1.LabelInstanceTypeStable]},
		},
		Status: corev1.NodeStatus{
			NodeInfo:   node.Status.NodeInfo,
			Conditions: slices.DeleteFunc(node.Status.Conditions, func(found corev1.NodeCondition) bool { return found.Type != corev1.NodeReady }),
		},
	}
}

// stripTask drops annotations, in which kubectl keeps a second copy of the spec.
func stripTask(task *v1alpha1.EvalTask) { task.ManagedFields, task.Annotations = nil, nil }
