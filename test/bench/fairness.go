package main

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"time"

	"cleanroom.dev/cleanroom/api/v1alpha1"
)

const smallRuns = 200

// benchFairness starts many small runs beside a large one.
func benchFairness(ctx context.Context) error {
	return withSimulation(ctx, func(ctx context.Context, s *simulation) error {
		m, err := s.newManager("--store", "file://"+filepath.Join(s.dir, "store"))
		if err != nil {
			return err
		}
		large, err := s.newSuite(ctx, 100_000, atOnce)
		if err != nil {
			return err
		}
		namespace, err := newNamespace(ctx, s.Client)
		if err == nil {
			_, err = m.start(ctx)
		}
		err = errors.Join(err, s.playAgents(ctx, func(context.Context) {}, m.gateway()), s.Client.Create(ctx, newTask(namespace, "task", fileGrader)),
			s.Client.Create(ctx, large), await(ctx, 10*time.Minute, func() bool { return s.starts.Load() > atOnce }))
		began, before, small := time.Now(), s.starts.Load(), make([]*v1alpha1.EvalRun, smallRuns)
		for i := 0; i < smallRuns && err == nil; i++ {
			small[i] = newRun(namespace, fmt.Sprint("small-", i), "true", 4, 2)
			err = s.Client.Create(ctx, small[i])
		}
		for i := 0; i < smallRuns && err == nil; i++ {
			if small[i], err = finished(ctx, s.watcher, small[i]); err == nil {
				err = checkTotals(small[i], 4)
			}
		}
		if err == nil {
			fmt.Printf("Simulated nodes: %d runs of 4 trials all finished in %.0f s, while a run of 100,000 started %d more\n",
				smallRuns, time.Since(began).Seconds(), s.starts.Load()-before-4*smallRuns)
		}
		return err
	})
}
