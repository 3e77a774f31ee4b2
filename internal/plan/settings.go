package plan

import (
	"errors"
	"fmt"
	"maps"
	"math"
	"regexp"
	"slices"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	"k8s.io/utils/ptr"

	"cleanroom.dev/cleanroom/api/v1alpha1"
	"cleanroom.dev/cleanroom/api/v1alpha1/trial"
)

const (
	defaultTimeout = 10 * time.Minute
	// minMemory leaves room for the runner, which lives inside the agent's limit.
	minMemory = 16 << 20
	minDisk   = 1 << 20
)

var startsWithNumber = regexp.MustCompile(`^[-+]?\.?[0-9]`)

// Settings are the limits that one task gets under one variant.
type Settings struct {
	Resources corev1.ResourceRequirements
	Timeout   time.Duration
}

// Settings lays a variant's infra factors over a task. It cannot fail for the tasks
// and variants of a plan that Build returned.
func (v *Variant) Settings(task *Task) (Settings, error) {
	resources, err := v.resources(task)
	if err != nil {
		return Settings{}, fmt.Errorf("resources: %w", err)
	}
	timeout, err := v.timeout(task)
	if err != nil {
		return Settings{}, fmt.Errorf("timeout: %w", err)
	}
	return Settings{Resources: resources, Timeout: timeout}, nil
}

func (v *Variant) timeout(task *Task) (time.Duration, error) {
	timeout, err := task.Spec.Timeout.Or(defaultTimeout)
	if solution := task.Spec.Solution; err == nil && solution != nil && v.Agent.Builtin == v1alpha1.BuiltinSolution {
		timeout, err = solution.Timeout.Or(timeout)
	}
	if err == nil {
		timeout, err = v.Infra.Timeout.Or(timeout)
	}
	scaled := float64(timeout) * ptr.Deref(v.Infra.TimeoutScale, 1)
	return time.Duration(min(math.Round(scaled), float64(trial.MaxDuration))), err
}

func (v *Variant) resources(task *Task) (corev1.ResourceRequirements, error) {
	resources, err := parseResources(mergeResources(task.Spec.Resources, v.Infra.Resources))
	if err != nil {
		return resources, err
	}
	unlimited, scaled := ptr.Deref(v.Infra.Unlimited, false), false
	for _, name := range []corev1.ResourceName{corev1.ResourceCPU, corev1.ResourceMemory} {
		request := resources.Requests[name]
		switch {
		case unlimited:
			delete(resources.Limits, name)
		case v.Infra.Headroom != nil && !request.IsZero():
			resources.Limits[name], scaled = multiply(name, request, *v.Infra.Headroom), true
		}
	}
	if v.Infra.Headroom != nil && !scaled {
		return resources, errors.New("headroom multiplies requests, and there are none; set requests.cpu or requests.memory")
	}
	return resources, checkLimits(resources)
}

// ContainerResources parses and checks the resources of a grader or a service.
func ContainerResources(declared *trial.Resources) (corev1.ResourceRequirements, error) {
	resources, err := parseResources(declared)
	if err != nil {
		return resources, err
	}
	return resources, checkLimits(resources)
}

// parseResources also fills in a missing request from its limit, as the API server would.
func parseResources(declared *trial.Resources) (corev1.ResourceRequirements, error) {
	parsed := corev1.ResourceRequirements{Requests: corev1.ResourceList{}, Limits: corev1.ResourceList{}}
	if declared == nil {
		return parsed, nil
	}
	if err := parseList(parsed.Limits, declared.Limits); err != nil {
		return parsed, fmt.Errorf("limits.%w", err)
	}
	maps.Copy(parsed.Requests, parsed.Limits)
	if err := parseList(parsed.Requests, declared.Requests); err != nil {
		return parsed, fmt.Errorf("requests.%w", err)
	}
	return parsed, nil
}

func parseList(into corev1.ResourceList, list map[string]trial.Quantity) error {
	for _, name := range slices.Sorted(maps.Keys(list)) {
		quantity, err := parseQuantity(corev1.ResourceName(name), strings.TrimSpace(string(list[name])))
		if err != nil {
			return fmt.Errorf("%.64s: %w", name, err)
		}
		into[corev1.ResourceName(name)] = quantity
	}
	return nil
}

func parseQuantity(name corev1.ResourceName, text string) (resource.Quantity, error) {
	var quantity resource.Quantity
	inBytes := name == corev1.ResourceMemory || name == corev1.ResourceEphemeralStorage
	if !inBytes && name != corev1.ResourceCPU && !isExtended(name) {
		return quantity, errors.New("no such resource; use cpu, memory, ephemeral-storage, or a name such as nvidia.com/gpu")
	}
	// A long exponent, as in 1e999999999, would keep the parser busy for minutes.
	if exponent := strings.IndexAny(text, "eE"); len(text) > 32 || (exponent >= 0 && len(text)-exponent > 4) {
		return quantity, fmt.Errorf("%.40q is not a quantity that a container can have", text)
	}
	quantity, err := resource.ParseQuantity(text)
	amount := quantity.AsApproximateFloat64()
	switch {
	case err != nil || !startsWithNumber.MatchString(text): // The parser reads a bare unit as 0.
		return quantity, fmt.Errorf("%q is not a quantity; write it as 500m or 0.5 for CPU, and 512Mi or 2Gi for bytes", text)
	case amount < 0 || amount > 1e15 || (name == corev1.ResourceCPU && amount > 1e4):
		return quantity, fmt.Errorf("%q is out of range; CPU is in cores (0.5 or 500m), and bytes are as 512Mi", text)
	case inBytes && strings.HasSuffix(text, "m"):
		return quantity, fmt.Errorf("%q is in thousandths of a byte; write %sMi", text, strings.TrimSuffix(text, "m"))
	case inBytes && amount > 0 && amount < minDisk:
		return quantity, fmt.Errorf("%q is under 1Mi, since a bare number is bytes; add a unit such as Mi or Gi", text)
	}
	return quantity, nil
}

func isExtended(name corev1.ResourceName) bool {
	return strings.Contains(string(name), "/") || strings.HasPrefix(string(name), "hugepages-")
}

func checkLimits(resources corev1.ResourceRequirements) error {
	for _, name := range slices.Sorted(maps.Keys(resources.Limits)) {
		limit, request := resources.Limits[name], resources.Requests[name]
		if request.Cmp(limit) > 0 {
			return fmt.Errorf("the %s request %s is above the limit %s; set both", name, &request, &limit)
		}
		if name == corev1.ResourceMemory && limit.Value() < minMemory {
			return fmt.Errorf("a container cannot start under the memory limit %s; allow at least 16Mi", &limit)
		}
		if limit.IsZero() && !isExtended(name) {
			return fmt.Errorf("the %s limit is 0, which is not enforced; raise it, or leave it out", name)
		}
	}
	for _, name := range slices.Sorted(maps.Keys(resources.Requests)) {
		if request := resources.Requests[name]; isExtended(name) && request.Cmp(resources.Limits[name]) != 0 {
			return fmt.Errorf("%s cannot be overcommitted; give it under limits alone", name)
		}
	}
	return nil
}

func multiply(name corev1.ResourceName, quantity resource.Quantity, factor float64) resource.Quantity {
	if name == corev1.ResourceCPU {
		return *resource.NewMilliQuantity(int64(math.Round(float64(quantity.MilliValue())*factor)), resource.DecimalSI)
	}
	return *resource.NewQuantity(int64(math.Round(float64(quantity.Value())*factor)), quantity.Format)
}
