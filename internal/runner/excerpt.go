package runner

import (
	"fmt"
	"io"
	"slices"
	"strings"
	"sync"
)

// excerpt passes on the head of a stream and keeps its tail, in flat memory.
type excerpt struct {
	head      io.Writer
	headBytes int64
	tailBytes int

	mutex sync.Mutex
	total int64
	tail  []byte
}

func (e *excerpt) Write(data []byte) (int, error) {
	e.mutex.Lock()
	defer e.mutex.Unlock()
	if room := e.headBytes - e.total; room > 0 {
		_, _ = e.head.Write(data[:min(int64(len(data)), room)])
	}
	e.total += int64(len(data))
	last := data[max(0, len(data)-e.tailBytes):]
	e.tail = append(slices.Delete(e.tail, 0, max(0, len(e.tail)+len(last)-e.tailBytes)), last...)
	return len(data), nil
}

// finish passes on the tail that the head left out, marking any gap, and nothing after it.
func (e *excerpt) finish() {
	e.mutex.Lock()
	defer e.mutex.Unlock()
	rest := e.total - e.headBytes
	if gap := rest - int64(len(e.tail)); gap > 0 {
		_, _ = fmt.Fprintf(e.head, "\n[cleanroom: %d bytes of output left out]\n", gap)
	}
	if rest > 0 {
		_, _ = e.head.Write(e.tail[max(0, int64(len(e.tail))-rest):])
	}
	e.head = io.Discard
}

// last returns up to limit bytes from the end, for a message.
func (e *excerpt) last(limit int) string {
	e.mutex.Lock()
	defer e.mutex.Unlock()
	return strings.TrimSpace(string(e.tail[max(0, len(e.tail)-limit):]))
}

// output is one program's masked and bounded output.
type output struct {
	*maskingWriter
	kept *excerpt
}

const (
	agentHeadBytes  = 1 << 20
	scriptHeadBytes = 128 << 10
	tailBytes       = 64 << 10
	messageBytes    = 600
)

func newOutput(log io.Writer, headBytes int64, hidden secrets) output {
	kept := &excerpt{head: log, headBytes: headBytes, tailBytes: tailBytes}
	return output{maskingWriter: &maskingWriter{secrets: hidden, out: kept}, kept: kept}
}

func (o output) finish() {
	o.flush()
	o.kept.finish()
}

// quote is the end of the output as the end of a message.
func (o output) quote() string {
	if last := o.kept.last(messageBytes); last != "" {
		return fmt.Sprintf("; its output ends: %q", last)
	}
	return " and no output"
}
