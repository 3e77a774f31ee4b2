package main

import (
	"cmp"
	"context"
	"fmt"

	"sigs.k8s.io/controller-runtime/pkg/client"

	"cleanroom.dev/cleanroom/api/v1alpha1"
	"cleanroom.dev/cleanroom/api/v1alpha1/trial"
)

// benchDisturbance shows what starting pods beside an agent does to its time.
func benchDisturbance(ctx context.Context, cluster client.WithWatch) error {
	const fixedWork = "head -c 300000000 /dev/zero | md5sum > done"
	fmt.Println("\nDisturbance: the mean time of a CPU-bound agent, 12 trials, one at once")
	var alone float64
	for _, prewarm := range []int32{0, 4} {
		_, err := timed(ctx, cluster, func(ctx context.Context, namespace string) error {
			task, run := newTask(namespace, "task", fileGrader), newRun(namespace, "bench", fixedWork, 12, 1)
			task.Spec.Resources = &trial.Resources{Requests: map[string]trial.Quantity{"cpu": "250m"}}
			run.Spec.Prewarm = &prewarm
			run, err := runToPass(ctx, cluster, task, run)
			if err == nil {
				seconds := *run.Status.Variants[0].Pillars.Efficiency.MeanSeconds
				alone = cmp.Or(alone, seconds)
				fmt.Printf("prewarm %d  %.2f s  %.2f\n", prewarm, seconds, seconds/alone)
			}
			return err
		})
		if err != nil {
			return err
		}
	}
	return nil
}

// benchWidth times one trial on a large input, against the same with a grader that reads nothing.
func benchWidth(ctx context.Context, cluster client.WithWatch) error {
	inputs := []struct{ name, image, setup string }{
		{"empty workdir", busybox, ""},
		{"50,000 files", busybox, `for d in $(seq 100); do mkdir $d; for f in $(seq 500); do echo $d $f > $d/$f; done; done`},
		{"1 GiB file", busybox, `dd if=/dev/zero of=large bs=1M count=1024`},
		{"2 GiB image", "localhost/large:1", ""},
	}
	graders := []trial.Grader{fileGrader, {Name: "same", Unchanged: &trial.UnchangedCheck{Except: []string{"done"}}}, scriptGrader}
	fmt.Printf("\n%-30s%-16s%-16s%s\n", "Width: one trial, 256Mi", "file", "unchanged", "fresh script")
	for _, input := range inputs {
		fmt.Printf("%-30s", input.name)
		var plain float64
		for _, grader := range graders {
			seconds, err := timed(ctx, cluster, func(ctx context.Context, namespace string) error {
				task := newTask(namespace, "task", grader)
				task.Spec.Environment = v1alpha1.Environment{Image: input.image, Setup: input.setup}
				task.Spec.Resources = &trial.Resources{Limits: map[string]trial.Quantity{"memory": "256Mi", "ephemeral-storage": "4Gi"}}
				_, err := runToPass(ctx, cluster, task, newRun(namespace, "bench", ": > done", 1, 1))
				return err
			})
			if err != nil {
				return fmt.Errorf("%s, grader %s: %w", input.name, grader.Name, err)
			}
			plain = cmp.Or(plain, seconds)
			fmt.Printf("%-16s", fmt.Sprintf("%.1f s (%.2f)", seconds, seconds/plain))
		}
		fmt.Println()
	}
	return nil
}
