package runner

import (
	"context"
	"errors"
	"testing"
	"testing/synctest"
	"time"

	"cleanroom.dev/cleanroom/internal/protocol"
)

// These tests sleep on synctest's clock, which takes no time.

func TestFenceWatch(t *testing.T) {
	for name, c := range map[string]struct {
		open, canary func(seconds float64) bool
		after        time.Duration
		want         error
	}{
		"lands late":       {func(float64) bool { return true }, func(s float64) bool { return s < 3 }, 3 * time.Second, nil},
		"never lands":      {func(float64) bool { return true }, func(float64) bool { return true }, fencePatience, errUnfenced},
		"gateway restarts": {func(s float64) bool { return s > 5 }, func(s float64) bool { return s > 5 }, fencePatience, errUnfenced},
	} {
		synctest.Test(t, func(t *testing.T) {
			start := time.Now()
			err := fenceWatch{
				locate: func(context.Context) (protocol.Fence, error) {
					return protocol.Fence{Open: "open", Canary: "canary"}, nil
				},
				answers: func(address string) bool {
					if address == "open" {
						return c.open(time.Since(start).Seconds())
					}
					return c.canary(time.Since(start).Seconds())
				},
				patience: fencePatience,
			}.await(t.Context())
			if !errors.Is(err, c.want) || time.Since(start) < c.after {
				t.Errorf("%s: got %v after %s", name, err, time.Since(start))
			}
		})
	}
}

func TestClock(t *testing.T) {
	hold := func(clock *agentClock, since time.Time, wait time.Duration) {
		defer clock.stop(since)()
		time.Sleep(wait)
	}
	for name, c := range map[string]struct {
		act  func(*agentClock)
		want time.Duration
	}{
		"never stopped": {func(*agentClock) {}, 0},
		"overlapping":   {func(c *agentClock) { go hold(c, time.Now(), time.Second); hold(c, time.Now(), 2*time.Minute) }, 2 * time.Minute},
		"backdated": {func(c *agentClock) {
			at := time.Now()
			time.Sleep(time.Second)
			hold(c, at, time.Second)
			hold(c, at, 0)
		}, 2 * time.Second},
		"capped": {func(c *agentClock) { c.stop(time.Now()) }, maxClockStop},
	} {
		synctest.Test(t, func(t *testing.T) {
			var clock agentClock
			start, expired := time.Now(), make(chan time.Time, 1)
			clock.start(time.Minute, func() { expired <- time.Now() })
			c.act(&clock)
			if extra := (<-expired).Sub(start) - time.Minute; extra != c.want || clock.waited() != c.want {
				t.Errorf("%s: expired %s late and waited %s, want %s", name, extra, clock.waited(), c.want)
			}
		})
	}
}
