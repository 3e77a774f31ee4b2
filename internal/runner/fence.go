package runner

import (
	"context"
	"errors"
	"time"

	"cleanroom.dev/cleanroom/internal/protocol"
)

const (
	// fencePatience is how long the canary may go on answering. Policies land within seconds.
	fencePatience = 45 * time.Second
	// probeTimeout is the wait for a port whose packets are dropped rather than rejected.
	probeTimeout  = 400 * time.Millisecond
	probeInterval = 120 * time.Millisecond
)

var errUnfenced = errors.New(protocol.UnfencedMessage)

// fenceWatch waits for the pod's NetworkPolicy, which lands after the pod starts and
// leaves earlier connections open.
type fenceWatch struct {
	locate   func(context.Context) (protocol.Fence, error)
	answers  func(address string) bool
	patience time.Duration
}

func (c *client) awaitFence(ctx context.Context) error {
	return fenceWatch{
		locate: func(ctx context.Context) (protocol.Fence, error) {
			return call[protocol.Fence](ctx, c, protocol.PathFence, struct{}{})
		},
		answers: answers, patience: fencePatience,
	}.await(ctx)
}

// await sees the open port answer between two silences of the canary. A gateway
// that is restarting, or a lost packet, cannot look like that.
func (w fenceWatch) await(ctx context.Context) error {
	for {
		fence, err := w.locate(ctx)
		if err != nil || fence.Waived {
			return err
		}
		for since := time.Now(); w.answers(fence.Canary); time.Sleep(probeInterval + time.Since(since)/20) {
			if time.Since(since) > w.patience {
				return errUnfenced
			}
		}
		if w.answers(fence.Open) && !w.answers(fence.Canary) && ctx.Err() == nil {
			return nil
		}
		time.Sleep(probeInterval)
	}
}
