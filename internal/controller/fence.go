package controller

import (
	"context"
	"fmt"

	corev1 "k8s.io/api/core/v1"
	networkingv1 "k8s.io/api/networking/v1"
	"k8s.io/apimachinery/pkg/api/equality"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/labels"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"cleanroom.dev/cleanroom/api/v1alpha1"
	"cleanroom.dev/cleanroom/internal/pod"
)

// keepFence makes the namespace's policies, and puts them back if they are edited or deleted.
func (w *work) keepFence(ctx context.Context) error {
	for _, wanted := range w.policies {
		wanted = wanted.DeepCopy()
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

// openings are the namespace's other policies that let some pods out.
func (w *work) openings(ctx context.Context) ([]pod.Opening, error) {
	if w.Install.AllowUnfenced {
		return nil, nil
	}
	var policies networkingv1.NetworkPolicyList
	err := w.Cluster.List(ctx, &policies, client.InNamespace(w.ledger.Plan.Namespace), client.UnsafeDisableDeepCopy)
	return pod.Openings(policies.Items), err
}

func ruleBreach(a *attempt, candidate *corev1.Pod, openings []pod.Opening) *ruling {
	for _, opening := range openings {
		if opening.Pods.Matches(labels.Set(candidate.Labels)) {
			return stopRun(a, v1alpha1.ReasonNetworkNotFenced, fmt.Sprintf("the NetworkPolicy %q allows egress from trial pods, and policies add up; "+
				"add {key: %s, operator: DoesNotExist} to its podSelector's matchExpressions", opening.Policy, pod.LabelRunUID))
		}
	}
	return nil
}

// stopIfBreached covers a policy, or a label, that came after the pod was built.
func (w *work) stopIfBreached(ctx context.Context, wake *alarm) error {
	openings, err := w.openings(ctx)
	if len(openings) == 0 {
		return err
	}
	var rulings []*ruling
	for _, a := range w.attempts {
		if a.pod == nil {
			continue
		}
		if breach := ruleBreach(a, a.pod, openings); breach != nil {
			rulings = append(rulings, breach)
		}
	}
	return w.enact(ctx, rulings, wake)
}
