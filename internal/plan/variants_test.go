package plan

import (
	"bytes"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	corev1 "k8s.io/api/core/v1"

	"cleanroom.dev/cleanroom/api/v1alpha1"
)

func TestVariantsMergeOverTheRun(t *testing.T) {
	run, tasks := runOf(t, `
agent: {setup: s, env: [{name: B, value: "1"}, {name: A, value: "1"}]}
placement: {labels: {a: "1", b: "1"}, tolerations: [{key: a}]}
variants:
- {name: same, timeout: 5}
- {name: other, agent: {command: [x], env: [{name: B, value: "2"}]}, placement: {labels: {b: "2"}, tolerations: [{key: b}]}}
- {name: again, agent: {env: [{name: A, value: "1"}]}}`), tasksOf(t, 1, "environment: {files: [{path: f, configMap: {name: a}}]}")
	before := slices.Concat(encode(run), encode(tasks))
	p, err := Build(run, tasks, someMaps, time.Time{})
	if err != nil {
		t.Fatal(err)
	}
	want := decode[v1alpha1.Variant](t, `
agent: {command: [x], setup: s, env: [{name: A, value: "1"}, {name: B, value: "2"}]}
placement: {labels: {a: "1", b: "2"}, tolerations: [{key: a}, {key: b}]}`)
	if got := p.Variants[1]; digest(got.Agent) != digest(want.Agent) || digest(got.Infra) != digest(want.InfraFactors) {
		t.Errorf("got %s", encode(got))
	}
	if v := p.Variants; v[0].AgentDigest == v[1].AgentDigest || v[0].AgentDigest != v[2].AgentDigest {
		t.Errorf("the agents' digests are wrong: %s", encode(v))
	}
	if !bytes.Equal(before, slices.Concat(encode(run), encode(tasks))) {
		t.Error("Build changed its arguments")
	}
}

func TestSettings(t *testing.T) {
	const task = "{timeout: 90, resources: {requests: {cpu: 0.5, memory: 64Mi}, limits: {memory: 1Gi}}, solution: {script: x, timeout: 7}}"
	for run, want := range map[string][]string{
		"{}":                                 {"default cpu 500m/0 memory 64Mi/1Gi 1m30s"},
		"{headroom: 1.5, timeoutScale: 0.5}": {"default cpu 500m/750m memory 64Mi/96Mi 45s"},
		"{timeout: 1h30m, timeoutScale: 2}":  {"default cpu 500m/0 memory 64Mi/1Gi 3h0m0s"},
		"resources: {limits: {cpu: ' 2 '}}":  {"default cpu 500m/2 memory 64Mi/1Gi 1m30s"},

		"variants: [{name: s, agent: {builtin: Solution}}]":       {"s cpu 500m/0 memory 64Mi/1Gi 7s"},
		"{headroom: 2, variants: [{name: u, unlimited: true}]}":   {"u cpu 500m/0 memory 64Mi/0 1m30s"},
		"{unlimited: true, variants: [{name: h, headroom: 1.0}]}": {"h cpu 500m/500m memory 64Mi/64Mi 1m30s"},
		"{variants: [{name: v}], matrix: {memory: [32Mi, 2Gi], headroom: [2], unlimited: true}}": {
			"v_memory-32Mi_headroom-2 cpu 500m/1 memory 32Mi/64Mi 1m30s", "v_memory-32Mi_unlimited cpu 500m/0 memory 32Mi/0 1m30s",
			"v_memory-2Gi_headroom-2 cpu 500m/1 memory 2Gi/4Gi 1m30s", "v_memory-2Gi_unlimited cpu 500m/0 memory 2Gi/0 1m30s",
		},
	} {
		p := mustBuild(t, run, 1, task)
		var got []string
		for _, v := range p.Variants {
			s, err := v.Settings(&p.Tasks[0])
			if err != nil {
				t.Fatal(err)
			}
			r := s.Resources
			got = append(got, fmt.Sprintf("%s cpu %s/%s memory %s/%s %s", v.Name, r.Requests.Cpu(), r.Limits.Cpu(), r.Requests.Memory(), r.Limits.Memory(), s.Timeout))
		}
		if !slices.Equal(got, want) {
			t.Errorf("%s: got %q", run, got)
		}
	}
}

func TestLongMatrixNamesStayApart(t *testing.T) {
	p := mustBuild(t, fmt.Sprintf("matrix: {infraEnv: [{name: A, values: [%s1, %[1]s2]}]}", strings.Repeat("x", 80)), 1, "{}")
	if a, b := p.Variants[0].Name, p.Variants[1].Name; a == b || len(a) != maxVariantName {
		t.Errorf("got %q and %q", a, b)
	}
}

func FuzzQuantity(f *testing.F) {
	for _, seed := range []string{"0.5", "512m", "1GB", "1e999999999", "1e-99", "NaN", "8Ei", "Mi", "+.5Gi", "9999999999999999999999"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		for _, name := range []corev1.ResourceName{corev1.ResourceCPU, corev1.ResourceMemory} {
			if quantity, err := parseQuantity(name, text); err == nil {
				if scaled := multiply(name, quantity, 1000); quantity.Sign() < 0 || scaled.Cmp(quantity) < 0 {
					t.Errorf("%s is %s, and %s with headroom", name, &quantity, &scaled)
				}
			}
		}
	})
}
