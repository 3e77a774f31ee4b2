package workspace

import (
	"maps"
	"os"
	"slices"
	"strings"
	"testing"

	"cleanroom.dev/cleanroom/internal/protocol"
)

func TestPrune(t *testing.T) {
	for _, c := range []struct {
		target       string
		shared, kept bool
	}{
		{"own.txt", false, true},
		{"missing", false, true},
		{"/dev/null", false, true},
		{"../image/python", true, true},
		{"../image/python", false, false},
		{"../image/missing", true, false},
		{"../image/open", true, false},
		{"../tests/expected", true, false},
		{"../tests/../work/own.txt", true, false},
		{"../image/to-tests/expected", true, false},
		{"hop", true, false},
		{"..", true, false},
		{"/", true, false},
		{"/proc/self/cwd", true, false},
		{protocol.ScratchDir, true, false},
	} {
		dir := tree{
			"work/own.txt": "", "work/answer": "->" + c.target, "work/hop": "->../tests/expected", "tests/expected": "42",
			"image/python": "", "image/open": "/", "image/to-tests": "->../tests",
		}.make(t)
		must(t, os.Chmod(dir+"/image/open", 0o777))
		policy := LinkPolicy{Roots: []string{dir + "/work"}, Private: []string{dir + "/tests"}, SharedImage: c.shared}
		removed, err := policy.Prune([]string{dir + "/work/hop", dir + "/work/answer", dir + "/work/own.txt", dir + "/work/gone"})
		must(t, err)
		_, err = os.Lstat(dir + "/work/answer")
		if (err == nil) != c.kept || slices.Contains(removed, dir+"/work/answer") == c.kept || slices.Contains(removed, dir+"/work/own.txt") {
			t.Errorf("%+v: removed %q", c, removed)
		}
	}
}

func TestPruneTellsTheAgentsLinksFromThoseLaidBeside(t *testing.T) {
	image := tree{"expected": "42", "alias": "->expected"}.make(t)
	dir := tree{"answer": "->expected", "alias": "->own", "own": "", "shortcut": "->own"}.make(t)
	links, err := Links(t.Context(), []string{dir})
	must(t, err)
	writer := Writer{Untrusted: []string{dir}}
	must(t, writer.Lay(t.Context(), "/", []protocol.File{{Path: dir, CopyFrom: image}}))
	removed, err := LinkPolicy{Roots: []string{dir}, Private: writer.Laid}.Prune(links)
	if err != nil || !slices.Equal(removed, []string{dir + "/answer"}) {
		t.Errorf("removed %q, %v", removed, err)
	}
}

func TestPruneDistrustsRoutesPastThePathLimit(t *testing.T) {
	half := strings.Repeat(strings.Repeat("d", 250)+"/", 9)
	dir := tree{"expected": "42", "work/" + half: "/", "work/deep": "->" + half, "work/answer": "->deep/" + half + "last"}.make(t)
	must(t, os.MkdirAll(dir+"/work/deep/"+half, 0o755))
	must(t, os.Symlink(dir+"/expected", dir+"/work/deep/"+half+"last"))
	removed, err := LinkPolicy{Roots: []string{dir + "/work"}, Private: []string{dir + "/expected"}}.Prune([]string{dir + "/work/answer"})
	if err != nil || len(removed) != 1 {
		t.Errorf("removed %q, %v", removed, err)
	}
}

func TestWriterFollowsNoUntrustedLink(t *testing.T) {
	dir := tree{"outside/keep": "old", "work/a": "->../outside", "work/b": "->../outside/keep", "work/c": "->../outside", "work/d": "|"}.make(t)
	writer, data := Writer{Untrusted: []string{dir + "/work"}}, []byte("new")
	must(t, writer.RemoveMatches(t.Context(), dir+"/work", []string{"c/keep"}))
	must(t, writer.Lay(t.Context(), dir+"/work", []protocol.File{{Path: "a/keep", Data: data}, {Path: "b", Data: data}, {Path: "d", Data: data}}))
	want := tree{"outside": "/", "outside/keep": "old", "work": "/", "work/a": "/", "work/a/keep": "new", "work/b": "new", "work/d": "new"}
	if got := readTree(t, dir); !maps.Equal(got, want) {
		t.Errorf("got %q", got)
	}
}

func TestRoots(t *testing.T) {
	if got := Roots("/w", []string{"sub", "/w-2", "/etc/app/", "/etc/app/x"}); !slices.Equal(got, []string{"/etc/app", "/w", "/w-2"}) {
		t.Errorf("got %q", got)
	}
}
