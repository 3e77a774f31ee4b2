package plan

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"
)

func TestOrderIsAnInterleavedPermutation(t *testing.T) {
	rapid.Check(t, func(r *rapid.T) {
		tasks, variants := rapid.IntRange(1, 9).Draw(r, "tasks"), rapid.IntRange(1, 4).Draw(r, "variants")
		axis := strings.Join([]string{"1", "2", "3", "4"}[:variants], ",")
		p := mustBuild(t, fmt.Sprintf("{seed: %d, trials: %d, matrix: {timeoutScale: [%s]}}",
			rapid.Int64().Draw(r, "seed"), rapid.IntRange(1, 5).Draw(r, "trials"), axis), tasks, "{}")
		seen, firsts := map[Trial]bool{}, make([]int, variants)
		for index := range p.Size() {
			got, first := p.Trial(index), p.Trial(index-index%variants)
			if seen[got] || got.Task >= tasks || got.Variant >= variants || got.Number != index/(tasks*variants) {
				r.Fatalf("trial %d is %+v", index, got)
			}
			if got.Task != first.Task || p.Seed(got) != p.Seed(first) || p.Seed(got) >= 1<<31 {
				r.Fatalf("%+v and %+v are not a pair", got, first)
			}
			if seen[got] = true; got == first {
				firsts[got.Variant]++
			}
		}
		if slices.Max(firsts)-slices.Min(firsts) > 1 {
			r.Fatalf("the variants go first %v times", firsts)
		}
	})
}

// Stored records refer to the order, and baselines to seeds and digests, so a release may not change them.
func TestStoredValuesArePinned(t *testing.T) {
	var p Plan
	if err := json.Unmarshal(encode(mustBuild(t, "{seed: 7, trials: 2, variants: [{name: a}, {name: b}]}", 4, "{}")), &p); err != nil {
		t.Fatal(err)
	}
	var order []string
	for index := range p.Size() {
		order = append(order, fmt.Sprint(p.Trial(index).Task, p.Variants[p.Trial(index).Variant].Name))
	}
	got := []string{strings.Join(order, " "), fmt.Sprint(p.Seed(Trial{Task: 1, Number: 1})), p.Tasks[0].Digest, p.Variants[0].AgentDigest}
	want := []string{
		"2a 2b 3b 3a 1a 1b 0b 0a 0a 0b 1b 1a 3a 3b 2b 2a", "805376745",
		"sha256:83b0ea7ded84a34b59279e48513446699527f708600c177c54d4ffcfc229061c",
		"26c9694296e659179b2deb2246c73a84a44fd352ca7fe464ee03b56d55c754fb",
	}
	if !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
}

func TestSeedIgnoresOtherTasksAndTheirOrder(t *testing.T) {
	tasks := tasksOf(t, 5, "{}")
	slices.Reverse(tasks)
	many, err := Build(runOf(t, "{}"), tasks, nil, time.Time{})
	if one := mustBuild(t, "{}", 1, "{}"); err != nil || one.Seed(Trial{}) != many.Seed(Trial{}) {
		t.Errorf("the seeds differ; %v", err)
	}
}

func TestDigestIsBlindToInfraOnly(t *testing.T) {
	digestOf := func(run, task string) string { return mustBuild(t, run, 1, task).Tasks[0].Digest }
	base := digestOf("{}", "{}")
	for _, task := range []string{
		"timeout: 5", "resources: {limits: {cpu: 1}}", "placement: {labels: {a: b}}", "solution: {script: x}", "humanMinutes: 3",
		"polarity: Positive", "network: {mode: None}",
	} {
		if digestOf("{agent: {script: other}, timeoutScale: 2, seed: 3}", task) != base {
			t.Errorf("%s changes the digest", task)
		}
	}
	fromMap := func(name string) string { return "environment: {files: [{path: f, configMap: {name: " + name + "}}]}" }
	seen := map[string]bool{base: true, digestOf("graders: [{name: r, unchanged: {}}]", "{}"): true}
	changes := []string{
		"instruction: Other.", "polarity: Negative", "keepProcesses: true", "network: {mode: Open}", "environment: {image: other}",
		"environment: {setup: x}", "environment: {user: 0}", "environment: {env: [{name: A}]}", "environment: {files: [{path: f, content: ''}]}",
		"graders: [{file: {equals: ''}}]", "graders: [{weight: 2}]", fromMap("a"), fromMap("b"), fromMap("a, key: k"),
	}
	for _, task := range changes {
		seen[digestOf("{}", task)] = true
	}
	if len(seen) != len(changes)+2 {
		t.Errorf("%d tasks have %d digests", len(changes)+2, len(seen))
	}
	if digestOf("{}", fromMap("a")) != digestOf("{}", fromMap("a-copy")) {
		t.Error("a ConfigMap's name changes the digest")
	}
}
