package workspace

import (
	"io/fs"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

var globTree = tree{
	"a.md": "", ".hidden.md": "", "new\nline.md": "", "\xff.md": "", "b.txt": "", "docs/c.md": "", "docs/deep/d.md": "",
	"app/[id]/page.tsx": "", "link": "->docs", "loop": "->loop", "pipe": "|",
}

func walked(t testing.TB, dir, pattern string) []string {
	var names []string
	must(t, NewGlob(dir, pattern).Walk(t.Context(), func(path string, _ fs.DirEntry) error {
		names = append(names, strings.TrimPrefix(path, dir+"/"))
		return nil
	}))
	slices.Sort(names)
	return names
}

func TestGlobWalk(t *testing.T) {
	dir := globTree.make(t)
	docs := []string{"docs", "docs/c.md", "docs/deep", "docs/deep/d.md"}
	for pattern, want := range map[string][]string{
		"*.md":              {".hidden.md", "a.md", "new\nline.md", "\xff.md"},
		"**/?.md":           {"a.md", "docs/c.md", "docs/deep/d.md", "\xff.md"},
		"docs":              docs,
		"./docs/":           docs,
		dir + "/docs":       docs,
		"docs/**":           docs[1:],
		"*/*.md":            {"docs/c.md"},
		"{b.txt,docs/c.md}": {"b.txt", "docs/c.md"},
		"app/[id]/page.tsx": {"app/[id]/page.tsx"},
		`app/\[id\]/*`:      {"app/[id]/page.tsx"},
		"link":              {"link"},
		"link/*.md":         {"link/c.md"},
		"loop/*":            nil,
		"pipe/*":            nil,
		"missing/*":         nil,
	} {
		if got := walked(t, dir, pattern); !slices.Equal(got, want) {
			t.Errorf("%q covers %q, want %q", pattern, got, want)
		}
	}
}

func TestCheckGlobs(t *testing.T) {
	for _, pattern := range []string{"[a", "{a", "!a", "~/a", "$HOME/a", "${X}", "a\n", " a", `src\main.go`, "{/a,/b}", "{a, b}", "{./a,b}", "{a/,b}"} {
		if CheckGlobs(pattern) == nil {
			t.Errorf("%q was accepted", pattern)
		}
	}
	must(t, CheckGlobs(".", "**/*.{a,b}", "/etc", "../x", "~backup", "routes/$id.tsx", `\!a`, `a\[1\]`, "a{/b,/c}", "my notes"))
}

// FuzzGlob checks that the folders which a walk skips never hold a match.
func FuzzGlob(f *testing.F) {
	for _, seed := range []string{"*.md", "**/d.md", "{a.md,docs/*/d.md}", "*/*/*", "d[a-z]cs/**", "app/[id]/*", `\a.md`, "{docs,app}/*/*", "{**,x}/d.md"} {
		f.Add(seed)
	}
	dir := globTree.make(f)
	all := slices.Sorted(maps.Keys(readTree(f, dir)))
	f.Fuzz(func(t *testing.T, pattern string) {
		glob := NewGlob(dir, pattern)
		if len(pattern) > 40 || CheckGlobs(pattern) != nil || !Within(dir, glob.base) || Within(dir+"/link", glob.base) {
			t.Skip()
		}
		want := slices.DeleteFunc(slices.Clone(all), func(name string) bool {
			return filepath.Join(dir, name) == glob.base || !glob.Covers(filepath.Join(dir, name))
		})
		if got := walked(t, dir, pattern); !slices.Equal(got, want) {
			t.Errorf("%q walks %q and covers %q", pattern, got, want)
		}
	})
}
