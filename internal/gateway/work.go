package gateway

import (
	"context"
	"fmt"
	"maps"
	"path"
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"

	"cleanroom.dev/cleanroom/api/v1alpha1"
	"cleanroom.dev/cleanroom/api/v1alpha1/trial"
	"cleanroom.dev/cleanroom/internal/grader"
	"cleanroom.dev/cleanroom/internal/kube"
	"cleanroom.dev/cleanroom/internal/pod"
	"cleanroom.dev/cleanroom/internal/process"
	"cleanroom.dev/cleanroom/internal/protocol"
)

// secretLife spares the API server a read for every trial.
const secretLife = 5 * time.Second

// resolver turns references into values. It keeps its first error, and the secrets that it handed out.
type resolver struct {
	layout  *pod.Layout
	secret  func(trial.SecretKey) (string, error)
	secrets []string
	err     error
}

func (g *Gateway) newResolver(ctx context.Context, layout *pod.Layout) *resolver {
	return &resolver{layout: layout, secret: func(key trial.SecretKey) (string, error) {
		cacheKey := [3]string{layout.Plan.UID, key.Name, key.Key}
		if value, found := g.secrets.Get(cacheKey); found {
			return value.(string), nil
		}
		value, err := kube.SecretValue(ctx, g.Cluster, layout.Plan.Namespace, key)
		if err == nil {
			g.secrets.Set(cacheKey, value, secretLife)
		}
		return value, err
	}}
}

func (r *resolver) env(lists ...[]trial.EnvVar) []string {
	var pairs []string
	for _, variable := range slices.Concat(lists...) {
		value := variable.Value
		if variable.ValueFrom != nil && r.err == nil {
			value, r.err = r.secret(variable.ValueFrom.SecretKeyRef)
			r.secrets = append(r.secrets, value)
		}
		pairs = append(pairs, variable.Name+"="+value)
	}
	return pairs
}

func (r *resolver) files(declared []trial.File) []protocol.File {
	var files []protocol.File
	for _, file := range declared {
		switch {
		case file.Content != nil:
			files = append(files, protocol.File{Path: file.Path, Data: []byte(*file.Content), Executable: file.Executable})
		case file.ConfigMap != nil:
			entries, _ := r.layout.Plan.ConfigMaps.Entries(*file.ConfigMap) // The plan was frozen with them.
			for _, key := range slices.Sorted(maps.Keys(entries)) {
				files = append(files, protocol.File{Path: path.Join(file.Path, key), Data: entries[key], Executable: file.Executable})
			}
		default:
			files = append(files, protocol.File{Path: file.Path, CopyFrom: r.layout.MountOf(file)})
		}
	}
	return files
}

func (g *Gateway) assignment(ctx context.Context, l *pod.Layout, found *corev1.Pod) (*protocol.Assignment, error) {
	spec, agent, r := &l.Task.Spec, &l.Variant.Agent, g.newResolver(ctx, l)
	a := &protocol.Assignment{
		Instruction: spec.Instruction, Workdir: spec.Environment.Workdir, User: spec.Environment.User,
		Env: append(r.env(spec.Environment.Env), "EVAL_TASK="+l.Task.Name, "EVAL_VARIANT="+l.Variant.Name,
			fmt.Sprint("EVAL_TRIAL=", l.Trial.Number), fmt.Sprint("EVAL_SEED=", l.Plan.Seed(l.Trial))),
		Files: r.files(spec.Environment.Files), Setup: spec.Environment.Setup, AgentSetup: agent.Setup, StartTimeout: l.Plan.StartTimeout,
		Agent: protocol.Program{
			Script: agent.Script, Command: agent.Command, Env: r.env(agent.Env, l.Variant.Infra.InfraEnv), Timeout: l.Settings.Timeout,
		},
		Proxy: spec.Network.Mode == v1alpha1.NetworkAllowlist, KeepProcesses: spec.KeepProcesses,
	}
	if workdir := pod.WorkdirVolume(found); workdir != "" {
		a.Workdir, a.SeedWorkdir = workdir, true
	}
	if solution := l.Solution; solution != nil {
		a.Agent.Script, a.Agent.User, a.Agent.Files = solution.Script, solution.User, r.files(solution.Files)
		a.Agent.Env = append(a.Agent.Env, r.env(solution.Env)...)
	}
	for _, service := range spec.Environment.Services {
		r.env(service.Env) // Only so that its secrets are masked.
		if service.Ready.Port != 0 {
			a.ServicePorts = append(a.ServicePorts, service.Ready.Port)
		}
	}
	for _, container := range found.Spec.Containers {
		if container.Name == pod.AgentContainer {
			a.DiskLimit = container.Resources.Limits.StorageEphemeral().Value() // As admitted: a LimitRange may have set it.
		}
	}
	addStateToRemember(a, l)
	a.Secrets = r.secrets
	return a, r.err
}

func addStateToRemember(a *protocol.Assignment, l *pod.Layout) {
	a.Unchanged, a.Restore, a.Interpreters = map[string]trial.UnchangedCheck{}, map[string][]string{}, map[string]string{}
	for _, g := range l.Task.Spec.Graders {
		if g.Unchanged != nil {
			a.Unchanged[g.Name] = *g.Unchanged
		}
		if g.Script != nil && len(g.Script.Restore) > 0 {
			a.Restore[g.Name] = g.Script.Restore
		}
		if g.Script != nil && g.Script.In == trial.Sandbox {
			a.Interpreters[g.Name] = process.NewScript(g.Script.Run).Interpreter()
		}
	}
	for _, fresh := range l.Fresh {
		a.Fresh = append(a.Fresh, protocol.FreshContainer{Name: fresh.Name, Paths: fresh.Paths, OwnImage: fresh.Image != l.Image})
	}
}

func (g *Gateway) grading(ctx context.Context, l *pod.Layout) (*protocol.Grading, error) {
	r, grading := g.newResolver(ctx, l), &protocol.Grading{Instance: g.instance}
	for _, declared := range l.Task.Spec.Graders {
		resolved := protocol.Grader{Grader: declared}
		if script := declared.Script; script != nil {
			resolved.Program = protocol.Program{
				Script: script.Run, Env: r.env(script.Env), Files: r.files(script.Files), User: script.User, Timeout: grader.Timeout(&declared),
			}
			resolved.Script = &trial.ScriptCheck{Restore: script.Restore, Drop: script.Drop, Hosts: script.Hosts}
		}
		for _, fresh := range l.Fresh {
			if slices.Contains(fresh.Graders, declared.Name) {
				resolved.Container = fresh.Name
			}
		}
		grading.Graders = append(grading.Graders, resolved)
	}
	grading.Secrets = r.secrets
	return grading, r.err
}
