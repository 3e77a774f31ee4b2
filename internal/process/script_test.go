package process

import (
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

func TestSave(t *testing.T) {
	for text, want := range map[string]string{
		"echo $$":                         "/bin/sh -e",
		"#!\n":                            "/bin/sh -e",
		"\uFEFF\r\n#!/bin/bash -x\r\nls":  "/bin/bash -x",
		"#!/usr/bin/env python3\n":        "python3",
		"#!/usr/bin/env -S python3 -u\n":  "python3 -u",
		"#!/usr/bin/env -S A=1 python3\n": "/usr/bin/env -S A=1 python3",
	} {
		path := filepath.Join(t.TempDir(), "script")
		argv, err := NewScript(text).Save(path, true)
		if got := strings.Join(argv, " "); err != nil || got != want+" "+path {
			t.Errorf("%q runs as %q, %v; want %q", text, got, err, want)
		}
	}
}

func TestComplainedOf(t *testing.T) {
	for _, c := range []struct {
		script, name string
		failed, want bool
	}{
		{"exec tool --help", "tool", true, true},
		{"tool | cat", "tool", false, true},
		{"! tool", "tool", false, true},
		{"tool || exit 1", "tool", true, true},
		{"tool || true", "tool", false, false},
		{"false || tool | cat", "tool", false, true},
		{"PATH=/agent:$PATH; tool", "tool", false, false},
		{"if command -v tool; then tool; fi", "tool", true, false},
		{"tool() { :; }; tool", "tool", true, false},
		{"./tool", "./tool", true, false},
		{"echo tool", "tool", true, false},
		{"#!/bin/bash\nmapfile lines", "mapfile", true, false},
		{"#!/usr/bin/python3\ntool", "tool", true, false},
	} {
		absent := NewScript(c.script).Absent("/", Env{"PATH=" + t.TempDir()})
		if got := ComplainedOf(absent, "sh: "+c.name+": not found", c.failed); (got == c.name) != c.want {
			t.Errorf("%q: got %q, want a complaint: %t", c.script, got, c.want)
		}
	}
}

func TestEnv(t *testing.T) {
	base := Env{"A=1", "AB=2", "X_A=3"}
	got := base.With("A=x=y", "C=1", "C=2").Without("X_")
	if !slices.Equal(got, Env{"AB=2", "A=x=y", "C=2"}) || got.Get("A") != "x=y" || base.Get("A") != "1" {
		t.Errorf("got %q from %q", got, base)
	}
}

func FuzzScript(f *testing.F) {
	for _, seed := range []string{"#!/usr/bin/env -S", "#! env  a=b c", "\n#!\r\n", "f() { a || b; }; exec"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		script := NewScript(text)
		if name := script.Interpreter(); name == "" || strings.ContainsAny(name, " \r\n") {
			t.Errorf("the interpreter is %q", name)
		}
		if !strings.ContainsAny(text, "\r\uFEFF#") && string(script) != text {
			t.Errorf("%q became %q", text, script)
		}
		if slices.ContainsFunc(script.Calls(), func(call Call) bool { return call.Name == "" }) {
			t.Error("a call has no name")
		}
	})
}
