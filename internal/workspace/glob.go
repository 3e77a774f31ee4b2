// Package workspace lays out, walks and copies the files of a trial. It assumes that
// an agent may have put links, special files and unreadable folders anywhere.
package workspace

import (
	"context"
	"errors"
	"fmt"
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

// CheckGlobs reports the first pattern that is malformed.
func CheckGlobs(patterns ...string) error {
	for _, pattern := range patterns {
		if !doublestar.ValidatePattern(pattern) {
			return fmt.Errorf("%q is not a valid glob; put a backslash before a literal [ or {", pattern)
		}
	}
	return nil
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

// Below reports whether the glob could match something inside a folder.
func (g Glob) Below(dir string) bool {
	return Within(dir, g.base) || (Within(g.base, dir) && strings.Contains(g.rest, "/"))
}

// Visit is called for each entry of a walk. For a folder it may return fs.SkipDir.
type Visit func(path string, entry fs.DirEntry) error

// Walk visits all that the glob covers, parents first. It follows no link below its base.
func (g Glob) Walk(ctx context.Context, visit Visit) error {
	depth := strings.Count(g.rest, "/")
	return walk(ctx, g.base, func(path string, entry fs.DirEntry) error {
		if g.Covers(path) {
			return visit(path, entry)
		}
		below := strings.Count(strings.TrimPrefix(path[len(g.base):], "/"), "/")
		if entry.IsDir() && below >= depth && !strings.Contains(g.rest, "**") {
			return fs.SkipDir
		}
		return nil
	})
}

// walk visits what lies under dir, parents first. It stays out of reserved folders
// unless dir names one. A folder that is gone or may not be read has no entries.
func walk(ctx context.Context, dir string, visit Visit) error {
	route := Route(dir)
	if !protocol.IsReserved(dir) && slices.ContainsFunc(route, protocol.IsReserved) {
		return nil
	}
	return walkBelow(ctx, dir, route[len(route)-1] == "/", visit)
}

func walkBelow(ctx context.Context, dir string, isRoot bool, visit Visit) error {
	entries, err := os.ReadDir(dir)
	if err != nil && !IsUnreachable(err) {
		return err
	}
	for _, entry := range entries {
		if err := ctx.Err(); err != nil {
			return err
		}
		if isRoot && protocol.IsReserved("/"+entry.Name()) {
			continue
		}
		path := filepath.Join(dir, entry.Name())
		err := visit(path, entry)
		if err == nil && entry.IsDir() {
			err = walkBelow(ctx, path, false, visit)
		}
		if err != nil && !errors.Is(err, fs.SkipDir) {
			return err
		}
	}
	return nil
}
