package runner

import (
	"bytes"
	"cmp"
	"encoding/base64"
	"io"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"sync"
)

const (
	masked = "***"
	// Masking a shorter value would give it away by its context, and garble the log.
	minSecretBytes = 4
	// minLineBytes is the shortest line of a multi-line secret that is masked by itself.
	minLineBytes = 16
)

// secrets are the values to hide, longest first.
type secrets [][]byte

// with adds values, in the forms in which programs commonly print them.
func (s secrets) with(values []string) secrets {
	all := slices.Clone(s)
	for _, value := range values {
		trimmed := strings.TrimSpace(value)
		if len(trimmed) < minSecretBytes {
			continue
		}
		quoted := strconv.Quote(trimmed)
		all = append(all, []byte(trimmed), []byte(quoted[1:len(quoted)-1]), []byte(url.QueryEscape(trimmed)))
		all = append(all, base64Forms(trimmed)...)
		for line := range strings.Lines(trimmed) {
			if line = strings.TrimSpace(line); len(line) >= minLineBytes {
				all = append(all, []byte(line))
			}
		}
	}
	slices.SortFunc(all, func(a, b []byte) int { return cmp.Or(len(b)-len(a), bytes.Compare(a, b)) })
	return slices.CompactFunc(all, bytes.Equal)
}

// base64Forms are the characters that a value alone decides, at each of the three
// places that it can take in an encoded text, as after "user:" or before a newline.
func base64Forms(value string) (forms [][]byte) {
	for offset := range 3 {
		encoded := base64.RawStdEncoding.AppendEncode(nil, append(make([]byte, offset), value...))
		if own := encoded[(offset*8+5)/6 : (offset+len(value))*8/6]; len(own) >= 2*minSecretBytes || offset == 0 {
			forms = append(forms, own)
		}
	}
	return forms
}

func (s secrets) mask(data []byte) []byte {
	for _, secret := range s {
		if bytes.Contains(data, secret) {
			data = bytes.ReplaceAll(data, secret, []byte(masked))
		}
	}
	return data
}

func (s secrets) maskText(text string) string {
	if len(s) == 0 {
		return text
	}
	return string(s.mask([]byte(text)))
}

// safeEnd is where data can be cut without cutting a secret, or the start of one.
func (s secrets) safeEnd(data []byte) int {
	end := len(data)
	for moved := true; moved; {
		moved = false
		for _, secret := range s {
			for start := max(0, end-len(secret)+1); start < end; start++ {
				if bytes.HasPrefix(secret, data[start:min(len(data), start+len(secret))]) {
					end, moved = start, true
				}
			}
		}
		// Only a secret repeated over itself without end gets this far; memory must stay flat.
		if len(s) > 0 && len(data)-end > 4*len(s[0]) {
			return len(data) - len(s[0])
		}
	}
	return end
}

// maskingWriter hides secrets in a stream, also where one spans two writes.
type maskingWriter struct {
	secrets secrets
	out     io.Writer

	mutex sync.Mutex
	held  []byte
}

func (w *maskingWriter) Write(data []byte) (int, error) {
	if len(w.secrets) == 0 {
		return w.out.Write(data)
	}
	w.mutex.Lock()
	defer w.mutex.Unlock()
	w.held = append(w.held, data...)
	end := w.secrets.safeEnd(w.held)
	_, err := w.out.Write(w.secrets.mask(w.held[:end]))
	w.held = append(w.held[:0], w.held[end:]...)
	return len(data), err
}

// flush writes what was held back as the possible start of a secret.
func (w *maskingWriter) flush() {
	w.mutex.Lock()
	defer w.mutex.Unlock()
	_, _ = w.out.Write(w.secrets.mask(w.held))
	w.held = nil
}
