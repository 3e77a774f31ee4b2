package main

import (
	"bufio"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"sync/atomic"
	"time"
)

const atOnce = 1000

var writeCounter = regexp.MustCompile(`^rest_client_requests_total\{.*method="(?:POST|PUT|PATCH|DELETE)".*\} (\S+)$`)

// cost adds up what the manager's processes used.
type cost struct {
	cpu       time.Duration
	peakBytes int64
	writes    float64
}

// stop kills a manager and counts what it used.
func (c *cost) stop(m manager, process *exec.Cmd) error {
	response, err := http.Get("http://" + m.metrics() + "/metrics")
	if err != nil {
		return err
	}
	defer response.Body.Close()
	for lines := bufio.NewScanner(response.Body); lines.Scan(); {
		if match := writeCounter.FindStringSubmatch(lines.Text()); match != nil {
			count, _ := strconv.ParseFloat(match[1], 64)
			c.writes += count
		}
	}
	peak, err := peakResident(process.Process.Pid)
	kill(process)
	c.cpu, c.peakBytes = c.cpu+process.ProcessState.UserTime()+process.ProcessState.SystemTime(), max(c.peakBytes, peak)
	return err
}

// peakResident reads /proc, since the peak that wait reports starts from the parent's size.
func peakResident(pid int) (int64, error) {
	status, err := os.ReadFile(fmt.Sprintf("/proc/%d/status", pid))
	if err != nil {
		return 0, err
	}
	var kibibytes int64
	_, rest, _ := strings.Cut(string(status), "VmHWM:")
	_, err = fmt.Sscan(rest, &kibibytes)
	return kibibytes << 10, err
}

func benchScale(ctx context.Context) error {
	fmt.Println("Simulated nodes, a real API server and the real manager")
	for size := range strings.SplitSeq(*sizes, ",") {
		trials, err := strconv.Atoi(size)
		if err != nil || trials%20 != 0 || trials < 2*atOnce {
			return fmt.Errorf("the size %q is not a multiple of 20 from %d up", size, 2*atOnce)
		}
		if err := withSimulation(ctx, func(ctx context.Context, s *simulation) error { return s.largeRun(ctx, trials) }); err != nil {
			return err
		}
	}
	return nil
}

// largeRun holds every agent until all slots are full, and kills the manager near the end.
func (s *simulation) largeRun(ctx context.Context, trials int) error {
	m, err := s.newManager("--store", "file://"+filepath.Join(s.dir, "store"))
	if err != nil {
		return err
	}
	run, err := s.newSuite(ctx, trials, atOnce)
	if err != nil {
		return err
	}
	process, err := m.start(ctx)
	if err != nil {
		return err
	}
	// Each start lets one earlier agent end, which keeps the slots nearly full to the last.
	ends, last := make(chan struct{}, trials), make(chan struct{})
	var arrived atomic.Int64
	work := func(ctx context.Context) {
		if count := arrived.Add(1); count == int64(trials) {
			close(last)
		} else if count == atOnce {
			for range atOnce / 5 {
				ends <- struct{}{}
			}
		} else if count > atOnce {
			ends <- struct{}{}
		}
		select {
		case <-ends:
		case <-last:
		case <-ctx.Done():
		}
	}
	began := time.Now()
	if err := errors.Join(s.playAgents(ctx, work, m.gateway()), s.Client.Create(ctx, run)); err != nil {
		return err
	}
	var used cost
	if err := await(ctx, 3*time.Hour, func() bool { return s.starts.Load() >= int64(trials-atOnce) }); err != nil {
		return err
	}
	if err := used.stop(m, process); err != nil {
		return err
	}
	killed, before := time.Now(), s.starts.Load()
	if process, err = m.start(ctx); err != nil {
		return err
	}
	// More starts than the slots that were free at the kill show that the controller is back.
	if err := await(ctx, 10*time.Minute, func() bool { return s.starts.Load() > before+atOnce/5 }); err != nil {
		return err
	}
	resumed := time.Since(killed)
	if run, err = finished(ctx, s.watcher, run); err != nil {
		return err
	}
	took := time.Since(began)
	status, _ := json.Marshal(run.Status)
	if err := errors.Join(used.stop(m, process), checkTotals(run, trials)); err != nil {
		return err
	} else if s.starts.Load() != int64(trials) {
		return fmt.Errorf("%d agents started for %d trials", s.starts.Load(), trials)
	}
	fmt.Printf("%d trials, %d at once, totals exact: %.0f s; manager %d MiB at peak, %.1f ms of CPU and %.2f API writes a trial; status %d KiB; resumed %.1f s after a kill\n",
		trials, atOnce, took.Seconds(), used.peakBytes>>20, used.cpu.Seconds()*1000/float64(trials), used.writes/float64(trials), len(status)>>10, resumed.Seconds())
	return nil
}
