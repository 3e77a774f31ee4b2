package plan

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	apivalidation "k8s.io/apimachinery/pkg/api/validation"
	metavalidation "k8s.io/apimachinery/pkg/apis/meta/v1/validation"
	"k8s.io/apimachinery/pkg/util/validation/field"
	"sigs.k8s.io/json"

	"cleanroom.dev/cleanroom/api/v1alpha1"
)

// reservedKeys are prefixes of labels and annotations that are ours, or that ask
// the runtime or the CNI for privilege or for a way round the network fence.
var reservedKeys = []string{
	v1alpha1.GroupVersion.Group + "/",
	"container.apparmor.security.beta.kubernetes.io/",
	"container.seccomp.security.alpha.kubernetes.io/",
	"seccomp.security.alpha.kubernetes.io/",
	"k8s.v1.cni.cncf.io/", "v1.multus-cni.io/", "cni.projectcalico.org/",
	"io.kubernetes.cri", "io.katacontainers.", "cdi.k8s.io/",
}

func checkPlacement(placement *v1alpha1.Placement) error {
	if placement == nil {
		return nil
	}
	for _, key := range slices.Concat(slices.Sorted(maps.Keys(placement.Labels)), slices.Sorted(maps.Keys(placement.Annotations))) {
		if slices.ContainsFunc(reservedKeys, func(prefix string) bool { return strings.HasPrefix(key, prefix) }) {
			return fmt.Errorf("placement: the key %q could weaken the sandbox; remove it", key)
		}
	}
	path := field.NewPath("placement")
	problems := slices.Concat(
		metavalidation.ValidateLabels(placement.Labels, path.Child("labels")),
		metavalidation.ValidateLabels(placement.NodeSelector, path.Child("nodeSelector")),
		apivalidation.ValidateAnnotations(placement.Annotations, path.Child("annotations")),
	)
	if len(problems) > 0 {
		return problems[0]
	}
	if _, err := Affinity(placement); err != nil {
		return fmt.Errorf("placement.affinity: %w", err)
	}
	return nil
}

// Affinity decodes a placement's affinity, which is nil when there is none.
func Affinity(placement *v1alpha1.Placement) (*corev1.Affinity, error) {
	if placement.Affinity == nil {
		return nil, nil
	}
	affinity := &corev1.Affinity{}
	unknown, err := json.UnmarshalStrict(placement.Affinity.Raw, affinity)
	if err := errors.Join(append(unknown, err)...); err != nil {
		return nil, err
	}
	var terms []corev1.PodAffinityTerm
	for _, rules := range []*corev1.PodAffinity{affinity.PodAffinity, (*corev1.PodAffinity)(affinity.PodAntiAffinity)} {
		if rules == nil {
			continue
		}
		terms = append(terms, rules.RequiredDuringSchedulingIgnoredDuringExecution...)
		for _, preferred := range rules.PreferredDuringSchedulingIgnoredDuringExecution {
			terms = append(terms, preferred.PodAffinityTerm)
		}
	}
	for _, term := range terms {
		if len(term.Namespaces) > 0 || term.NamespaceSelector != nil {
			return nil, errors.New("a term refers to other namespaces; remove namespaces and namespaceSelector")
		}
	}
	return affinity, nil
}
