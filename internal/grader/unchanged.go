package grader

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"slices"
	"strings"

	"cleanroom.dev/cleanroom/api/v1alpha1/trial"
	"cleanroom.dev/cleanroom/internal/workspace"
)

const changesNamed = 5

// Snapshot is the state of the paths that an unchanged check watches: for each, a
// digest of its type and its bytes or link target.
type Snapshot struct {
	check   trial.UnchangedCheck
	digests map[string][sha256.Size]byte
}

// Snapshot remembers the watched paths before the agent starts.
func (c Checker) Snapshot(ctx context.Context, check trial.UnchangedCheck) (*Snapshot, error) {
	snapshot := &Snapshot{check: check, digests: map[string][sha256.Size]byte{}}
	buffer := make([]byte, blockBytes)
	return snapshot, c.walkWatched(ctx, check, func(path string, entry fs.DirEntry) (err error) {
		snapshot.digests[path], err = digestOf(ctx, path, entry, buffer)
		return err
	})
}

// Unchanged compares the watched paths with the snapshot.
func (c Checker) Unchanged(ctx context.Context, before *Snapshot) error {
	var changes []string
	count := 0
	note := func(path, change string) {
		count++
		changes = append(changes, c.quote(strings.TrimPrefix(path, c.Workdir+"/"))+" "+change)
		slices.Sort(changes)
		changes = changes[:min(len(changes), changesNamed)]
	}
	seen, buffer := make(map[string]bool, len(before.digests)), make([]byte, blockBytes)
	err := c.walkWatched(ctx, before.check, func(path string, entry fs.DirEntry) error {
		old, existed := before.digests[path]
		if !existed {
			note(path, "added")
			return fs.SkipDir
		}
		if seen[path] {
			return nil
		}
		seen[path] = true
		now, err := digestOf(ctx, path, entry, buffer)
		if err == nil && now != old {
			note(path, "modified")
		}
		return err
	})
	if err != nil {
		return fmt.Errorf("expected no change, could not read the files: %w", err)
	}
	for path := range before.digests {
		if !seen[path] {
			note(path, "deleted")
		}
	}
	if count > len(changes) {
		changes = append(changes, fmt.Sprintf("and %d more", count-len(changes)))
	}
	if count > 0 {
		return errors.New("expected no change, found " + strings.Join(changes, ", "))
	}
	return nil
}

func (c Checker) walkWatched(ctx context.Context, check trial.UnchangedCheck, visit workspace.Visit) error {
	var except []workspace.Glob
	for _, pattern := range check.Except {
		except = append(except, workspace.NewGlob(c.Workdir, pattern))
	}
	patterns := check.Paths
	if len(patterns) == 0 {
		patterns = []string{"."}
	}
	for _, pattern := range patterns {
		err := workspace.NewGlob(c.Workdir, pattern).Walk(ctx, func(path string, entry fs.DirEntry) error {
			if slices.ContainsFunc(except, func(glob workspace.Glob) bool { return glob.Covers(path) }) {
				return fs.SkipDir
			}
			// A folder that the agent needed for an excepted file is no change of its own.
			if entry.IsDir() && slices.ContainsFunc(except, func(glob workspace.Glob) bool { return glob.Below(path) }) {
				return nil
			}
			return visit(path, entry)
		})
		if err != nil {
			return err
		}
	}
	return nil
}

func digestOf(ctx context.Context, path string, entry fs.DirEntry, buffer []byte) (digest [sha256.Size]byte, err error) {
	sum := sha256.New()
	_, _ = io.WriteString(sum, entry.Type().String())
	switch entry.Type() {
	case fs.ModeSymlink:
		var target string
		target, err = os.Readlink(path)
		_, _ = io.WriteString(sum, target)
	case fs.ModeDir:
		// Otherwise a file could be added unseen, by closing its folder to the runner.
		err = workspace.CheckReadable(path)
	case 0:
		var file *os.File
		if file, err = workspace.OpenWalked(path); err == nil {
			_, err = io.CopyBuffer(sum, &watchedReader{stop: ctx.Err, in: file}, buffer)
			err = errors.Join(err, file.Close())
		}
	}
	if workspace.IsUnreachable(err) {
		return digest, nil
	}
	return [sha256.Size]byte(sum.Sum(nil)), err
}
