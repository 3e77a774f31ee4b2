package plan

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"sigs.k8s.io/yaml"

	"cleanroom.dev/cleanroom/api/v1alpha1"
)

const (
	baseTask = `{instruction: Do it., environment: {image: busybox}, graders: [{name: g, file: {path: a}}]}`
	baseRun  = `{agent: {script: "true"}}`
)

// decode lays each manifest over those before it.
func decode[T any](t testing.TB, manifests ...string) (value T) {
	t.Helper()
	for _, manifest := range manifests {
		if err := yaml.Unmarshal([]byte(manifest), &value); err != nil {
			t.Fatal(err)
		}
	}
	return value
}

func runOf(t testing.TB, spec string) *v1alpha1.EvalRun {
	return &v1alpha1.EvalRun{Spec: decode[v1alpha1.EvalRunSpec](t, baseRun, spec)}
}

func tasksOf(t testing.TB, count int, spec string) []v1alpha1.EvalTask {
	tasks, decoded := make([]v1alpha1.EvalTask, count), decode[v1alpha1.EvalTaskSpec](t, baseTask, spec)
	for i := range tasks {
		tasks[i].Name, tasks[i].Spec = fmt.Sprint("t", i), decoded
	}
	return tasks
}

var someMaps = ConfigMaps{"a": {"k": []byte("1")}, "a-copy": {"k": []byte("1")}, "b": {"k": []byte("2")}}

func build(t testing.TB, run string, count int, task string) (*Plan, error) {
	return Build(runOf(t, run), tasksOf(t, count, task), someMaps, time.Time{})
}

func mustBuild(t testing.TB, run string, count int, task string) *Plan {
	t.Helper()
	p, err := build(t, run, count, task)
	if err != nil {
		t.Fatal(err)
	}
	return p
}

func expectError(t testing.TB, err error, text string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), text) {
		t.Errorf("got %v, want %q", err, text)
	}
}
