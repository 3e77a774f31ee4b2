package main

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"time"

	"cleanroom.dev/cleanroom/test/sim"
)

const replicaTrials = 1000

// benchReplicas sends every runner to two gateway replicas on an S3 store, and kills one half-way.
func benchReplicas(ctx context.Context) error {
	return withSimulation(ctx, func(ctx context.Context, s *simulation) error {
		store, err := s.startS3(ctx)
		if err != nil {
			return err
		}
		var gateways []string
		for _, args := range [][]string{{}, {"--gateway-only"}, {"--gateway-only"}} {
			m, err := s.newManager(append(args, "--store", store)...)
			if err == nil {
				_, err = m.start(ctx)
			}
			if err != nil {
				return err
			}
			gateways = append(gateways, m.gateway())
		}
		run, err := s.newSuite(ctx, replicaTrials, 50)
		if err != nil {
			return err
		}
		began := time.Now()
		err = errors.Join(s.playAgents(ctx, func(context.Context) {}, gateways[1:]...), s.Client.Create(ctx, run),
			await(ctx, 10*time.Minute, func() bool { return s.starts.Load() >= replicaTrials/2 }))
		if err != nil {
			return err
		}
		kill(s.processes[len(s.processes)-1])
		if run, err = finished(ctx, s.watcher, run); err != nil {
			return err
		}
		if err := checkTotals(run, replicaTrials); err != nil || s.starts.Load() != replicaTrials {
			return fmt.Errorf("%d agents started: %w", s.starts.Load(), err)
		}
		fmt.Printf("Simulated nodes: %d trials through two gateways on S3, one killed half-way: totals exact, no retry, %.0f s\n",
			replicaTrials, time.Since(began).Seconds())
		return nil
	})
}

// startS3 runs SeaweedFS on loopback and returns the URL of an empty bucket.
func (s *simulation) startS3(ctx context.Context) (string, error) {
	ports, err := sim.FreePorts(8)
	if err != nil {
		return "", err
	}
	dir := filepath.Join(s.dir, "s3")
	if err := os.Mkdir(dir, 0o700); err != nil {
		return "", err
	}
	args := []string{"server", "-s3", "-s3.iam=false", "-s3.port.iceberg=0", "-dir", dir, "-ip", "127.0.0.1", "-ip.bind", "127.0.0.1", "-volume.max", "20", "-master.volumeSizeLimitMB", "100"}
	for i, part := range []string{"s3", "master", "volume", "filer"} {
		args = append(args, fmt.Sprintf("-%s.port=%d", part, ports[2*i]), fmt.Sprintf("-%s.port.grpc=%d", part, ports[2*i+1]))
	}
	if _, err := s.launch(ctx, ports[0], []string{}, *weedAt, args...); err != nil {
		return "", err
	}
	endpoint := fmt.Sprint("http://127.0.0.1:", ports[0])
	err = await(ctx, time.Minute, func() bool {
		request, _ := http.NewRequestWithContext(ctx, http.MethodPut, endpoint+"/results", nil)
		response, err := http.DefaultClient.Do(request)
		return err == nil && response.Body.Close() == nil && response.StatusCode == http.StatusOK
	})
	return "s3://results?region=local&use_path_style=true&anonymous=true&endpoint=" + endpoint, err
}
