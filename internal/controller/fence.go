package controller

import (
	"context"
	"fmt"

	networkingv1 "k8s.io/api/networking/v1"
	"k8s.io/apimachinery/pkg/api/equality"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"cleanroom.dev/cleanroom/internal/pod"
)

// keepFence makes the namespace's policies, and puts them back if they are edited or deleted.
func (w *work) keepFence(ctx context.Context) error {
	for _, wanted := range pod.Policies(w.ledger.Plan.Namespace, w.Namespace, w.GatewayPort) {
		var found networkingv1.NetworkPolicy
		err := w.Cluster.Get(ctx, client.ObjectKeyFromObject(wanted), &found, client.UnsafeDisableDeepCopy)
		if apierrors.IsNotFound(err) {
			err = client.IgnoreAlreadyExists(w.Cluster.Create(ctx, wanted))
		} else if err == nil && !equality.Semantic.DeepEqual(found.Spec, wanted.Spec) {
			wanted.ObjectMeta = *found.ObjectMeta.DeepCopy()
			err = w.Cluster.Update(ctx, wanted)
		}
		if err != nil {
			return fmt.Errorf("keeping the NetworkPolicy %s: %w", wanted.Name, err)
		}
	}
	return nil
}
