package sim

import (
	"context"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/client-go/informers"
	"k8s.io/client-go/kubernetes"
	"k8s.io/client-go/rest"
	toolscache "k8s.io/client-go/tools/cache"

	"cleanroom.dev/cleanroom/internal/pod"
)

// Play calls play for every trial pod that appears in a namespace (all, if it is empty),
// until the context ends. Gateways are addresses on loopback, tried in turn as a
// Service would. Each call's context ends when its pod is gone.
func (c *Cluster) Play(ctx context.Context, namespace string, gateways []string, play func(context.Context, *Pod)) error {
	config := rest.CopyConfig(c.Config)
	config.ContentType, config.UserAgent = runtime.ContentTypeProtobuf, "simulated-node"
	clients, err := kubernetes.NewForConfig(config)
	if err != nil {
		return err
	}
	factory := informers.NewSharedInformerFactoryWithOptions(clients, 0, informers.WithNamespace(namespace),
		informers.WithTweakListOptions(func(options *metav1.ListOptions) { options.LabelSelector = pod.LabelRunUID }))
	playing := map[string]context.CancelFunc{}
	_, err = factory.Core().V1().Pods().Informer().AddEventHandler(toolscache.ResourceEventHandlerFuncs{
		AddFunc: func(object any) {
			found := newPod(clients, gateways, object.(*corev1.Pod))
			podCtx, cancel := context.WithCancel(ctx)
			playing[found.Namespace+"/"+found.Name] = cancel
			go func() {
				defer found.gateway.CloseIdleConnections()
				play(podCtx, found)
			}()
		},
		DeleteFunc: func(object any) {
			if key, err := toolscache.DeletionHandlingMetaNamespaceKeyFunc(object); err == nil && playing[key] != nil {
				playing[key]()
				delete(playing, key)
			}
		},
	})
	factory.Start(ctx.Done())
	return err
}
