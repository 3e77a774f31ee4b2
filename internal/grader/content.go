package grader

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"

	"cleanroom.dev/cleanroom/api/v1alpha1/trial"
)

const (
	excerptBytes = 120
	// maskWindow is read around an excerpt, so that a secret at its edge is still masked whole.
	maskWindow    = 16 << 10
	blockBytes    = 128 << 10
	byteOrderMark = "\uFEFF"
)

// source is the content under test.
type source struct {
	ctx     context.Context
	whole   *io.SectionReader
	readers []*watchedReader
}

// open reads from the start.
func (s *source) open() io.Reader {
	in := &watchedReader{stop: s.ctx.Err, in: io.NewSectionReader(s.whole, 0, s.whole.Size())}
	s.readers = append(s.readers, in)
	return in
}

// contentTest is one test of a file or a response.
type contentTest struct {
	expects string
	// run returns what it found in place of the expected, or nothing if the test holds.
	run func(*source) (found string, err error)
}

func (c Checker) tests(want *trial.Content) []contentTest {
	var tests []contentTest
	add := func(given bool, expects string, run func(*source) (string, error)) {
		if given {
			tests = append(tests, contentTest{expects, run})
		}
	}
	if want.Equals != nil {
		add(true, "equal to "+c.quote(*want.Equals), func(s *source) (string, error) { return c.equals(s.open(), s.whole, *want.Equals) })
	}
	add(want.Contains != "", "containing "+c.quote(want.Contains), func(s *source) (string, error) {
		if index(s.open(), []byte(want.Contains)) >= 0 {
			return "", nil
		}
		return c.excerpt(s.whole), nil
	})
	add(want.Regex != "", "matching "+c.quote(want.Regex), func(s *source) (string, error) {
		compiled, err := compilePattern(want.Regex)
		if err != nil || compiled.matches(s.open) {
			return "", err
		}
		return c.excerpt(s.whole), nil
	})
	add(len(want.SameLines) > 0, "with the lines "+c.quote(strings.Join(want.SameLines, "\n"))+" in any order",
		func(s *source) (string, error) { return c.sameLines(s.open(), want.SameLines) })
	add(want.SHA256 != "", "with the SHA-256 "+want.SHA256, func(s *source) (string, error) {
		sum := sha256.New()
		_, err := io.Copy(sum, s.open())
		if found := hex.EncodeToString(sum.Sum(nil)); !strings.EqualFold(found, want.SHA256) {
			return found, err
		}
		return "", err
	})
	add(want.JSON != "", "of JSON for which "+c.quote(want.JSON)+" holds", c.document(want.JSON, decodeJSON))
	add(want.YAML != "", "of YAML for which "+c.quote(want.YAML)+" holds", c.document(want.YAML, decodeYAML))
	return tests
}

func (c Checker) expectation(want *trial.Content) string { return c.tests(want)[0].expects }

// content streams each test over the data, so that size costs no memory.
func (c Checker) content(ctx context.Context, want *trial.Content, data *io.SectionReader) error {
	for _, test := range c.tests(want) {
		s := &source{ctx: ctx, whole: data}
		found, err := test.run(s)
		for _, in := range s.readers {
			err = cmp.Or(err, in.err)
		}
		if err != nil {
			return fmt.Errorf("expected content %s, could not read it: %w", test.expects, err)
		}
		if found != "" {
			return fmt.Errorf("expected content %s, found %s", test.expects, found)
		}
	}
	return nil
}

// watchedReader ends with its context, and keeps the error that some consumers drop.
type watchedReader struct {
	stop func() error
	in   io.Reader
	err  error
}

func (r *watchedReader) Read(data []byte) (int, error) {
	if r.err = r.stop(); r.err != nil {
		return 0, r.err
	}
	n, err := r.in.Read(data)
	if !errors.Is(err, io.EOF) {
		r.err = err
	}
	return n, err
}

func (c Checker) equals(in io.Reader, whole *io.SectionReader, want string) (string, error) {
	found, err := io.ReadAll(io.LimitReader(in, int64(len(want))+1))
	if err != nil || string(found) == want {
		return "", err
	}
	same := 0
	for same < min(len(found), len(want)) && found[same] == want[same] {
		same++
	}
	if same < excerptBytes {
		return c.excerpt(whole), nil
	}
	return fmt.Sprintf("%d bytes (expected %d) that first differ at byte %d, on line %d",
		whole.Size(), len(want), same, 1+strings.Count(want[:same], "\n")), nil
}

// index is the offset of the first occurrence, or -1.
func index(in io.Reader, want []byte) int64 {
	window := make([]byte, 0, len(want)+blockBytes)
	for offset := int64(0); ; {
		n, err := in.Read(window[len(window):cap(window)])
		window = window[:len(window)+n]
		if at := bytes.Index(window, want); at >= 0 {
			return offset + int64(at)
		}
		if err != nil {
			return -1
		}
		passed := max(0, len(window)-len(want))
		window, offset = append(window[:0], window[passed:]...), offset+int64(passed)
	}
}

func (c Checker) sameLines(in io.Reader, want []string) (string, error) {
	missing := map[string]int{}
	for line := range strings.Lines(strings.TrimPrefix(strings.Join(want, "\n"), byteOrderMark)) {
		if line = strings.TrimRight(line, "\r\n"); line != "" {
			missing[line]++
		}
	}
	lines := bufio.NewScanner(in)
	lines.Buffer(nil, 4*blockBytes)
	for mark := byteOrderMark; lines.Scan(); mark = "" {
		line := strings.TrimRight(strings.TrimPrefix(lines.Text(), mark), "\r")
		switch count := missing[line]; {
		case line == "":
		case count == 0:
			return "the extra line " + c.quote(line), nil
		case count == 1:
			delete(missing, line)
		default:
			missing[line]--
		}
	}
	if errors.Is(lines.Err(), bufio.ErrTooLong) {
		return "a line longer than any expected", nil
	}
	if len(missing) > 0 {
		return "no line " + c.quote(slices.Min(slices.Collect(maps.Keys(missing)))), lines.Err()
	}
	return "", lines.Err()
}

func (c Checker) excerpt(data *io.SectionReader) string {
	head := make([]byte, min(data.Size(), maskWindow))
	n, _ := data.ReadAt(head, 0) // What could be read is enough for a message.
	if data.Size() > excerptBytes {
		return fmt.Sprintf("%s (%d bytes)", c.quote(string(head[:n])), data.Size())
	}
	return c.quote(string(head[:n]))
}

func (c Checker) quote(text string) string {
	if text = c.Mask(text); len(text) > excerptBytes {
		return fmt.Sprintf("%q...", text[:excerptBytes])
	}
	return fmt.Sprintf("%q", text)
}
