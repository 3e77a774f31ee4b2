package runner

import (
	"context"
	"slices"
	"sync"
	"time"

	"cleanroom.dev/cleanroom/internal/protocol"
)

const (
	// The first lines go out almost at once, in case the OOM killer takes the runner too.
	firstLogDelay = 50 * time.Millisecond
	// The delay grows by a share of the trial's age, which bounds the number of chunks.
	logDelayShare = 10
	maxLogDelay   = 30 * time.Second
	maxChunkBytes = 128 << 10
)

// trialLog streams the trial's output to the gateway. Its writers bound its size.
type trialLog struct {
	mutex  sync.Mutex
	unsent [][]byte
	wake   chan struct{}
	closed chan struct{}
	done   chan struct{}
}

func startLog(ctx context.Context, gateway *client) *trialLog {
	log := &trialLog{wake: make(chan struct{}, 1), closed: make(chan struct{}), done: make(chan struct{})}
	go log.stream(ctx, gateway)
	return log
}

func (l *trialLog) Write(data []byte) (int, error) {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	for rest := data; len(rest) > 0; {
		if len(l.unsent) == 0 || len(l.unsent[len(l.unsent)-1]) == maxChunkBytes {
			l.unsent = append(l.unsent, nil)
		}
		last := &l.unsent[len(l.unsent)-1]
		taken := min(len(rest), maxChunkBytes-len(*last))
		*last, rest = append(*last, rest[:taken]...), rest[taken:]
	}
	select {
	case l.wake <- struct{}{}:
	default:
	}
	return len(data), nil
}

func (l *trialLog) stream(ctx context.Context, gateway *client) {
	defer close(l.done)
	var first time.Time
	for number, open := 0, true; open; {
		select {
		case <-l.closed:
		case <-l.wake:
		}
		if first.IsZero() {
			first = time.Now()
		}
		select {
		case <-l.closed:
			open = false
		case <-time.After(min(firstLogDelay+time.Since(first)/logDelayShare, maxLogDelay)):
		}
		sent := 0
		for chunk := l.take(); chunk != nil; chunk = l.take() {
			if _, err := call[struct{}](ctx, gateway, protocol.PathLog, protocol.LogChunk{Number: number, Data: chunk}); err != nil {
				return // The attempt has been settled without us.
			}
			number, sent = number+1, sent+len(chunk)
			if len(chunk) < maxChunkBytes && open {
				break // What has come since waits for the next round.
			}
		}
		if open {
			if sent >= maxChunkBytes {
				shed()
			}
			dropProgramPages()
		}
	}
}

// take hands over the oldest chunk, so that it is freed as soon as it is sent.
func (l *trialLog) take() (chunk []byte) {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	if len(l.unsent) > 0 {
		chunk = l.unsent[0]
		l.unsent = slices.Delete(l.unsent, 0, 1)
	}
	return chunk
}

// close returns once all that was written is stored.
func (l *trialLog) close() {
	close(l.closed)
	<-l.done
}
