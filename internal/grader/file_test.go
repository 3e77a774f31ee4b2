package grader

import (
	"context"
	"errors"
	"io"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"cleanroom.dev/cleanroom/api/v1alpha1/trial"
)

func (c Checker) text(ctx context.Context, want *trial.Content, text string) error {
	return c.content(ctx, want, io.NewSectionReader(strings.NewReader(text), 0, int64(len(text))))
}

func TestFileKinds(t *testing.T) {
	for _, c := range []struct{ agent, check, want string }{
		{"touch a", "{path: a}", ""},
		{"mkdir a", "{path: a, exists: true}", ""},
		{":", "{path: a}", "a: expected it to exist, found nothing"},
		{"ln -s b a", "{path: a}", "found nothing"},
		{"mkfifo a", "{path: a}", "found a FIFO"},
		{":", "{path: a, absent: true}", ""},
		{"touch a", "{path: a/b, exists: false}", ""},
		{"touch a", "{path: a, absent: true}", "a: expected nothing, found a file"},
		{"ln -s b a", "{path: a, absent: true}", "found a symbolic link"},
		{":", "{path: a, equals: ''}", `expected a file equal to "", found nothing`},
		{"mkfifo a", "{path: a, equals: ''}", "found a FIFO"},
		{"mkdir a", "{path: a, contains: x}", "found a folder"},
		{"echo x >b; ln -s b a", "{path: a, contains: x}", "found a symbolic link"},
		{"mkdir b; echo x >b/f; ln -s b a", "{path: a/f, contains: x}", ""},
		{"ln -s /proc/self a", "{path: a/status, contains: x}", "found a link into a system folder"},
		{"truncate -s 1T a", "{path: a, contains: x}", "too large to grade"},
		{"truncate -s 17M a", "{path: a, json: self.x}", "too large to grade"},
	} {
		t.Run(c.agent+c.check, func(t *testing.T) {
			checker := newChecker(t)
			checker.shell(t, c.agent)
			expect(t, checker.File(t.Context(), parse[trial.FileCheck](t, c.check)), c.want)
		})
	}
}

func TestAbsenceIsNotProvedByAClosedFolder(t *testing.T) {
	if ranAsNobody(t) {
		return
	}
	checker := newChecker(t)
	checker.shell(t, "mkdir d; touch d/a; chmod 0 d")
	defer checker.shell(t, "chmod 700 d")
	expect(t, checker.File(t.Context(), parse[trial.FileCheck](t, "{path: d/a, absent: true}")), "cannot be read (permission denied)")
}

func TestContent(t *testing.T) {
	long, edge := strings.Repeat("x\n", 100), strings.Repeat("x", blockBytes+3)
	for _, c := range []struct{ check, text, want string }{
		{`equals: "a\n"`, "a\n", ""},
		{`equals: "a\n"`, "a", `expected content equal to "a\n", found "a"`},
		{`equals: ""`, "\n", `found "\n"`},
		{`equals: "` + strings.Repeat(`x\n`, 100) + `"`, long + "y", "201 bytes (expected 200) that first differ at byte 200, on line 101"},
		{`equals: a`, "s3cret\xff", `found "***\xff"`},
		{`contains: needle`, edge + "needle", ""},
		{`contains: needle`, "Needle", `expected content containing "needle", found "Needle"`},
		{`{contains: a, regex: b}`, "a", `matching "b", found "a"`},
		{`regex: '(?m)^b$'`, "a\nb\n", ""},
		{`regex: '^b$'`, "b\n", `found "b\n"`},
		{`regex: 'x+y'`, edge + "y", ""},
		{`regex: 'yz\s+w'`, edge + edge + "yz\nw", ""},
		{`regex: 'yz\s+w'`, edge + "yz\nv", "matching"},
		{`sameLines: [a, b, a]`, "\uFEFFb\r\n\r\na\r\r\na", ""},
		{`sameLines: ["a\nb\n"]`, "b\na\n", ""},
		{`sameLines: [a, b]`, "a\nb\na\n", `found the extra line "a"`},
		{`sameLines: [a, b]`, "a\n", `found no line "b"`},
		{`sameLines: [a]`, "a \n", `the extra line "a "`},
		{`sameLines: [a]`, "a\n" + strings.Repeat(edge, 5), "a line longer than any expected"},
		{`sha256: BA7816BF8F01CFEA414140DE5DAE2223B00361A396177A9CB410FF61F20015AD`, "abc", ""},
		{`sha256: BA7816BF8F01CFEA414140DE5DAE2223B00361A396177A9CB410FF61F20015AD`, "", "found e3b0c442"},
	} {
		t.Run(c.check[:min(len(c.check), 30)], func(t *testing.T) {
			expect(t, newChecker(t).text(t.Context(), parse[trial.Content](t, c.check), c.text), c.want)
		})
	}
}

func TestEveryTestStopsWithItsClock(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	for _, check := range []string{"equals: a", "contains: a", "regex: '(?m)^$'", "regex: '^$'", "sameLines: ['']", "sha256: a", "json: self"} {
		if err := newChecker(t).text(ctx, parse[trial.Content](t, check), "true"); !errors.Is(err, context.Canceled) {
			t.Errorf("%s: got %v", check, err)
		}
	}
}

func TestStreamedRegexAgreesWithTheLibrary(t *testing.T) {
	atoms := rapid.SampledFrom([]string{
		"a", "ab", "(ab)+", "b?", "b*", "|", ".", `\n`, `\s`, "[^a]", "^", "$", "(?m:^)", "(?m:$)", `\b`, `\B`, "(?i:AB)", "(?s:.)", `\x{FFFD}`, "é",
	})
	pieces := rapid.SampledFrom([]string{"a", "b", "ab", "\n", " ", "\xff", "é"})
	fillers := rapid.SampledFrom([]string{"", "", "", "", "", "", strings.Repeat("-", blockBytes-3), strings.Repeat("-", blockBytes-4) + "\n"})
	rapid.Check(t, func(t *rapid.T) {
		compiled, err := compilePattern(strings.Join(rapid.SliceOfN(atoms, 1, 4).Draw(t, "pattern"), ""))
		if err != nil {
			t.Fatal(err)
		}
		text := fillers.Draw(t, "filler") + strings.Join(rapid.SliceOfN(pieces, 0, 10).Draw(t, "text"), "")
		if got := compiled.matches(func() io.Reader { return strings.NewReader(text) }); got != compiled.MatchString(text) {
			t.Fatalf("got %v", got)
		}
	})
}

func FuzzRegex(f *testing.F) {
	f.Add(`(?m)^ab+$`, "a\nabb\n")
	f.Add(`(?m)^$`, "a\n")
	f.Add(`a\s+b|\Bc`, "a\nb")
	f.Fuzz(func(t *testing.T, expression, text string) {
		compiled, err := compilePattern(expression)
		if err != nil {
			t.Skip()
		}
		if got := compiled.matches(func() io.Reader { return strings.NewReader(text) }); got != compiled.MatchString(text) {
			t.Errorf("got %v", got)
		}
	})
}
