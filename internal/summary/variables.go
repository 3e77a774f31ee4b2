package summary

import (
	"encoding/json"
	"maps"
	"slices"
	"strings"
	"time"
	"unique"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"

	"cleanroom.dev/cleanroom/api/v1alpha1"
	"cleanroom.dev/cleanroom/internal/plan"
)

// The names of infra variables. Those of resources are a prefix and the resource's name.
const (
	requestsPrefix    = "requests."
	limitsPrefix      = "limits."
	timeoutVariable   = "timeout"
	placementVariable = "placement"
)

// variables is one task's infra variables as sorted name=value lines. It is interned, since most cells share theirs.
// The zero value is unknown.
type variables unique.Handle[string]

func internVariables(values map[string]string) variables {
	var text strings.Builder
	for _, name := range slices.Sorted(maps.Keys(values)) {
		text.WriteString(name + "=" + values[name] + "\n")
	}
	return variables(unique.Make(text.String()))
}

func (v variables) known() bool  { return v != variables{} }
func (v variables) text() string { return unique.Handle[string](v).Value() }

func (v variables) values() map[string]string {
	values := map[string]string{}
	for line := range strings.Lines(v.text()) {
		name, value, _ := strings.Cut(strings.TrimSuffix(line, "\n"), "=")
		values[name] = value
	}
	return values
}

// differingNames lists the names whose values differ, or that one side lacks.
func differingNames(a, b map[string]string) []string {
	names := slices.AppendSeq(slices.Collect(maps.Keys(a)), maps.Keys(b))
	return sortedSet(slices.DeleteFunc(names, func(name string) bool { return a[name] == b[name] }))
}

func sortedSet(names []string) []string {
	slices.Sort(names)
	return slices.Compact(names)
}

// amounts holds the variables that are numbers: millicores, nanoseconds, or whole units.
type amounts map[string]int64

// addResources leaves out zeros, which mean the same as no request or limit.
func (a amounts) addResources(prefix string, list corev1.ResourceList) {
	for name, quantity := range list {
		switch {
		case quantity.IsZero():
		case name == corev1.ResourceCPU:
			a[prefix+string(name)] = quantity.MilliValue()
		default:
			a[prefix+string(name)] = quantity.Value()
		}
	}
}

func (a amounts) values() map[string]string {
	values := make(map[string]string, len(a))
	for name, amount := range a {
		values[name] = formatAmount(name, amount)
	}
	return values
}

// formatAmount gives equal amounts the same text, however they were written.
func formatAmount(name string, amount int64) string {
	switch {
	case name == timeoutVariable:
		return time.Duration(amount).String()
	case strings.HasSuffix(name, ".cpu"):
		return resource.NewMilliQuantity(amount, resource.DecimalSI).String()
	case amount%(1<<20) == 0:
		return resource.NewQuantity(amount, resource.BinarySI).String()
	}
	return resource.NewQuantity(amount, resource.DecimalSI).String()
}

func parseResources(texts map[string]string) corev1.ResourceList {
	list := make(corev1.ResourceList, len(texts))
	for name, text := range texts {
		if quantity, err := resource.ParseQuantity(text); err == nil {
			list[corev1.ResourceName(name)] = quantity
		}
	}
	return list
}

// placementValue leaves out labels, annotations and pull secrets, which often differ between runs and place nothing.
func placementValue(task, variant *v1alpha1.Placement) string {
	merged := plan.MergePlacement(task, variant)
	if merged == nil {
		return ""
	}
	placing := *merged
	placing.Labels, placing.Annotations, placing.ImagePullSecrets = nil, nil, nil
	data, _ := json.Marshal(placing) // it was decoded from JSON
	return strings.TrimPrefix(string(data), "{}")
}

// ranges tracks the lowest and highest of each amount over tasks or trials.
type ranges struct {
	seen  int
	spans map[string]span
}

type span struct {
	low, high int64
	seen      int
}

func (r *ranges) add(a amounts) {
	if r.spans == nil {
		r.spans = map[string]span{}
	}
	r.seen++
	for name, amount := range a {
		s, ok := r.spans[name]
		if !ok {
			s = span{low: amount, high: amount}
		}
		r.spans[name] = span{min(s.low, amount), max(s.high, amount), s.seen + 1}
	}
}

func (r *ranges) values() map[string]string {
	values := make(map[string]string, len(r.spans))
	for name, s := range r.spans {
		text := formatAmount(name, s.low)
		if s.high != s.low {
			text += " to " + formatAmount(name, s.high)
		}
		if s.seen < r.seen {
			text += " or none"
		}
		values[name] = text
	}
	return values
}
