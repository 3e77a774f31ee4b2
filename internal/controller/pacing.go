package controller

import (
	"time"

	"golang.org/x/sync/errgroup"
)

// requestsAtOnce bounds one pass's calls to the API server and the store.
const requestsAtOnce = 32

// each does a step for all items, several at once, and returns the first error.
func each[T any](items []T, step func(T) error) error {
	var group errgroup.Group
	group.SetLimit(requestsAtOnce)
	for _, item := range items {
		group.Go(func() error { return step(item) })
	}
	return group.Wait()
}

// alarm collects the deadlines of one pass, and keeps the earliest.
type alarm struct {
	now   time.Time
	after time.Duration
}

func (a *alarm) in(wait time.Duration) {
	if wait = max(wait, time.Millisecond); a.after == 0 || wait < a.after {
		a.after = wait
	}
}

// due reports whether a moment has come, and otherwise wakes for it.
func (a *alarm) due(moment time.Time) bool {
	if a.now.Before(moment) {
		a.in(moment.Sub(a.now))
		return false
	}
	return true
}

// pauseAfter is how long to leave a chore that is done again and again: a second,
// or longer if it is costly, but never so long that a run looks stuck.
func pauseAfter(took time.Duration) time.Duration {
	return min(max(time.Second, 30*took), 15*time.Second)
}
