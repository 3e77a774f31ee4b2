// Package workspace lays out, walks and copies the files of a trial. It assumes that
// an agent may have put links, special files and unreadable folders anywhere.
package workspace

import (
	"context"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"cleanroom.dev/cleanroom/internal/protocol"
)

// Abs resolves a path that a task gives relative to dir.
func Abs(dir, path string) string {
	if filepath.IsAbs(path) {
		return filepath.Clean(path)
	}
	return filepath.Join(dir, path)
}

// Within reports whether a clean absolute path is root or lies under it.
func Within(root, path string) bool {
	rest, found := strings.CutPrefix(path, root)
	return found && (rest == "" || rest[0] == '/' || root == "/")
}

// Glob is a pattern in which a folder stands for all that it holds.
type Glob struct{ base, rest string }

// NewGlob anchors a pattern at the workdir.
func NewGlob(workdir, pattern string) Glob {
	base, rest := doublestar.SplitPattern(filepath.Clean(pattern))
	if rest == "" || rest == ".." {
		base, rest = pattern, "."
	}
	return Glob{base: Abs(workdir, base), rest: rest}
}

// Covers reports whether the glob matches a path or a folder above it.
func (g Glob) Covers(path string) bool {
	if !Within(g.base, path) {
		return false
	}
	for name := strings.TrimPrefix(path[len(g.base):], "/"); name != "" && name != "."; name = filepath.Dir(name) {
		// The literal comparison finds names such as [id].tsx as people type them.
		if name == g.rest || doublestar.MatchUnvalidated(g.rest, name) {
			return true
		}
	}
	return g.rest == "."
}

// Contains reports whether the glob is sure to cover all that another does.
func (g Glob) Contains(other Glob) bool {
	all := slices.Contains([]string{".", "*", "**", "**/*"}, g.rest)
	return g == other || (all && Within(g.base, other.base)) || g.Covers(other.base)
}

// LeadsThrough reports whether the glob names a folder, without wildcards, on the way to its matches.
func (g Glob) LeadsThrough(dir string) bool { return Within(dir, g.base) }

// Below reports whether the glob could match something inside a folder.
func (g Glob) Below(dir string) bool {
	return g.LeadsThrough(dir) || (Within(g.base, dir) && strings.Contains(g.rest, "/"))
}

// Target covers what a link leads to, if the glob is the very name of one.
func (g Glob) Target() (Glob, bool) {
	link := filepath.Join(g.base, g.rest)
	target, err := filepath.EvalSymlinks(link)
	if _, notLink := os.Readlink(link); notLink != nil || err != nil || protocol.IsReserved(target) {
		return Glob{}, false
	}
	if info, err := os.Stat(target); err == nil && info.IsDir() {
		return Glob{base: link, rest: "."}, true
	}
	return Glob{base: filepath.Dir(target), rest: filepath.Base(target)}, true
}

// Walk visits all that the glob covers, parents first. It follows no link below its base.
func (g Glob) Walk(ctx context.Context, visit Visit) error {
	return g.Search(ctx, visit, func(string) error { return nil })
}

// Search is Walk, and also calls enter for each folder that is not covered itself but
// could hold a match. Enter may return fs.SkipDir, but not for the base.
func (g Glob) Search(ctx context.Context, visit Visit, enter func(dir string) error) error {
	if err := enter(g.base); err != nil {
		return err
	}
	return walk(ctx, g.base, func(path string, entry fs.DirEntry) error {
		switch {
		case g.Covers(path):
			return visit(path, entry)
		case entry.IsDir() && g.couldMatchIn(path):
			return enter(path)
		default:
			return fs.SkipDir
		}
	})
}

func (g Glob) couldMatchIn(dir string) bool {
	names := strings.Split(strings.TrimPrefix(dir[len(g.base):], "/"), "/")
	parts := strings.Split(g.rest, "/")
	for i, name := range names {
		switch part := parts[i]; {
		case strings.Contains(part, "**"):
			return true
		case !doublestar.ValidatePattern(part): // A slash within braces.
			return strings.Contains(g.rest, "**") || len(names) < len(parts)
		case i == len(parts)-1 || (name != part && !doublestar.MatchUnvalidated(part, name)):
			return false
		}
	}
	return true
}
