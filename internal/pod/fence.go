package pod

import (
	"slices"

	corev1 "k8s.io/api/core/v1"
	networkingv1 "k8s.io/api/networking/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/util/intstr"

	"cleanroom.dev/cleanroom/api/v1alpha1"
	"cleanroom.dev/cleanroom/internal/allowlist"
)

const (
	fencePolicy = "cleanroom-trials"
	openPolicy  = "cleanroom-trials-open"
)

// Policies fence the trials of one namespace. No run owns them: deleting a policy
// reopens the network at once, while the run's last pods may still be alive.
func Policies(namespace, operatorNamespace string, gatewayPort int32) []*networkingv1.NetworkPolicy {
	port := func(protocol corev1.Protocol, number int32) networkingv1.NetworkPolicyPort {
		return networkingv1.NetworkPolicyPort{Protocol: &protocol, Port: new(intstr.FromInt32(number))}
	}
	pods := func(namespace, label, value string) []networkingv1.NetworkPolicyPeer {
		return []networkingv1.NetworkPolicyPeer{{
			NamespaceSelector: &metav1.LabelSelector{MatchLabels: map[string]string{corev1.LabelMetadataName: namespace}},
			PodSelector:       &metav1.LabelSelector{MatchLabels: map[string]string{label: value}},
		}}
	}
	policy := func(name string, trials *metav1.LabelSelector, egress ...networkingv1.NetworkPolicyEgressRule) *networkingv1.NetworkPolicy {
		return &networkingv1.NetworkPolicy{
			ObjectMeta: metav1.ObjectMeta{Namespace: namespace, Name: name, Labels: map[string]string{"app.kubernetes.io/managed-by": "cleanroom"}},
			Spec: networkingv1.NetworkPolicySpec{
				PodSelector: *trials, Egress: egress,
				PolicyTypes: []networkingv1.PolicyType{networkingv1.PolicyTypeIngress, networkingv1.PolicyTypeEgress},
			},
		}
	}
	open := everyTrial()
	open.MatchLabels = map[string]string{LabelNetwork: string(v1alpha1.NetworkOpen)}
	return []*networkingv1.NetworkPolicy{
		policy(fencePolicy, everyTrial(), networkingv1.NetworkPolicyEgressRule{
			To: pods(operatorNamespace, LabelGateway, "true"), Ports: []networkingv1.NetworkPolicyPort{port(corev1.ProtocolTCP, gatewayPort)},
		}),
		policy(openPolicy, open,
			networkingv1.NetworkPolicyEgressRule{To: internet()},
			networkingv1.NetworkPolicyEgressRule{
				To:    pods(metav1.NamespaceSystem, "k8s-app", "kube-dns"),
				Ports: []networkingv1.NetworkPolicyPort{port(corev1.ProtocolUDP, 53), port(corev1.ProtocolTCP, 53)},
			}),
	}
}

func internet() []networkingv1.NetworkPolicyPeer {
	v4 := &networkingv1.IPBlock{CIDR: "0.0.0.0/0"}
	for _, private := range allowlist.PrivateIPv4 {
		v4.Except = append(v4.Except, private.String())
	}
	return []networkingv1.NetworkPolicyPeer{{IPBlock: v4}, {IPBlock: &networkingv1.IPBlock{CIDR: allowlist.PublicIPv6.String()}}}
}

// Breach returns the name of another policy that opens a way out for the pod.
// Policies add up, so ours cannot shut what another allows.
func Breach(pod *corev1.Pod, policies []networkingv1.NetworkPolicy) string {
	for i := range policies {
		policy := &policies[i]
		if policy.Name == fencePolicy || policy.Name == openPolicy || len(policy.Spec.Egress) == 0 ||
			!slices.Contains(policy.Spec.PolicyTypes, networkingv1.PolicyTypeEgress) {
			continue
		}
		if selector, err := metav1.LabelSelectorAsSelector(&policy.Spec.PodSelector); err == nil && selector.Matches(labels.Set(pod.Labels)) {
			return policy.Name
		}
	}
	return ""
}
