package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"sync/atomic"
	"syscall"
	"time"

	"golang.org/x/sync/errgroup"
	"k8s.io/apimachinery/pkg/util/wait"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"cleanroom.dev/cleanroom/api/v1alpha1"
	"cleanroom.dev/cleanroom/test/sim"
)

// simulation is a cluster with simulated nodes, and the real manager as processes beside it.
type simulation struct {
	*sim.Cluster
	watcher client.WithWatch
	dir     string
	// starts counts the agents that started.
	starts    atomic.Int64
	processes []*exec.Cmd
}

func withSimulation(ctx context.Context, run func(context.Context, *simulation) error) error {
	cluster, err := sim.Start(ctx, true)
	if err != nil {
		return err
	}
	s := &simulation{Cluster: cluster}
	if s.dir, err = os.MkdirTemp("", "cleanroom-bench-"); err == nil {
		err = os.WriteFile(filepath.Join(s.dir, "kubeconfig"), cluster.KubeConfig, 0o600)
	}
	if err == nil {
		s.watcher, err = client.NewWithWatch(cluster.Config, client.Options{Scheme: cluster.Client.Scheme()})
	}
	ctx, cancel := context.WithCancel(ctx)
	if err == nil {
		err = run(ctx, s)
	}
	cancel()
	for _, process := range s.processes {
		kill(process)
	}
	return errors.Join(err, cluster.Stop(), os.RemoveAll(s.dir))
}

// launch starts a program and waits until it listens on a port of loopback.
func (s *simulation) launch(ctx context.Context, port int, env []string, program string, args ...string) (*exec.Cmd, error) {
	process := exec.Command(program, args...)
	process.Env, process.SysProcAttr = env, &syscall.SysProcAttr{Pdeathsig: syscall.SIGKILL}
	log, err := os.CreateTemp(s.dir, "log-")
	if err != nil {
		return nil, err
	}
	defer log.Close()
	process.Stderr = log
	if err := process.Start(); err != nil {
		return nil, err
	}
	s.processes = append(s.processes, process)
	if err := await(ctx, 2*time.Minute, func() bool { return sim.Listening(port) == nil }); err != nil {
		output, _ := os.ReadFile(log.Name())
		return nil, fmt.Errorf("%s does not listen: %w\n%s", program, err, output)
	}
	return process, nil
}

func await(ctx context.Context, patience time.Duration, holds func() bool) error {
	return wait.PollUntilContextTimeout(ctx, 50*time.Millisecond, patience, true, func(context.Context) (bool, error) { return holds(), nil })
}

func kill(process *exec.Cmd) {
	if process.ProcessState == nil {
		_ = process.Process.Kill()
		_ = process.Wait() // It ends by our signal.
	}
}

// manager is how to start one manager process, again and again.
type manager struct {
	*simulation
	ports []int
	args  []string
}

func (s *simulation) newManager(args ...string) (manager, error) {
	ports, err := sim.FreePorts(3)
	return manager{simulation: s, ports: ports, args: args}, err
}

func (m manager) gateway() string { return fmt.Sprint("127.0.0.1:", m.ports[0]) }
func (m manager) metrics() string { return fmt.Sprint("127.0.0.1:", m.ports[2]) }

func (m manager) start(ctx context.Context) (*exec.Cmd, error) {
	env := []string{
		"KUBECONFIG=" + filepath.Join(m.dir, "kubeconfig"), "POD_NAMESPACE=" + sim.OperatorNamespace, "POD_NAME=manager", "POD_IP=127.0.0.1",
		"RUNNER_IMAGE=localhost/runner:1", "GOMEMLIMIT=800MiB",
		"AWS_ACCESS_KEY_ID=bench", "AWS_SECRET_ACCESS_KEY=bench", "AWS_EC2_METADATA_DISABLED=true",
	}
	return m.launch(ctx, m.ports[0], env, *managerAt, append([]string{
		"--gateway-port", strconv.Itoa(m.ports[0]), "--canary-port", strconv.Itoa(m.ports[1]),
		"--health-probe-bind-address", "0", "--metrics-bind-address", m.metrics(),
	}, m.args...)...)
}

// playAgents plays every pod: its agent prints a line, works, and passes three times in four.
func (s *simulation) playAgents(ctx context.Context, work func(context.Context), gateways ...string) error {
	return s.Play(ctx, "", gateways, func(ctx context.Context, p *sim.Pod) {
		if p.Start(ctx) != nil {
			return
		}
		s.starts.Add(1)
		passed := p.ID.Index%4 != 0
		// An answer lost to a restart shows as a failed call, so the run's totals are the check.
		_ = p.Log(ctx, "the agent's output\n")
		work(ctx)
		_ = p.Grade(ctx, passed)
	})
}

// newSuite makes a namespace of tasks, and a run of 10 trials and 2 variants for them.
func (s *simulation) newSuite(ctx context.Context, trials, parallelism int) (*v1alpha1.EvalRun, error) {
	namespace, err := newNamespace(ctx, s.Client)
	if err != nil {
		return nil, err
	}
	var group errgroup.Group
	group.SetLimit(16)
	for i := range trials / 20 {
		group.Go(func() error { return s.Client.Create(ctx, newTask(namespace, fmt.Sprintf("task-%05d", i), fileGrader)) })
	}
	run := newRun(namespace, "large", "true", 10, parallelism)
	run.Spec.Tasks.Count, run.Spec.Variants = int32(trials/20), []v1alpha1.Variant{{Name: "a"}, {Name: "b"}}
	return run, group.Wait()
}

// checkTotals compares a finished run with what its simulated agents did.
func checkTotals(run *v1alpha1.EvalRun, trials int) error {
	want := v1alpha1.TrialCounts{Planned: int32(trials), Passed: int32(trials * 3 / 4), Failed: int32(trials / 4)}
	if run.Status.Trials != want {
		return fmt.Errorf("run %s counts %+v and should count %+v", run.Name, run.Status.Trials, want)
	}
	return nil
}
