package grader

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"

	"cleanroom.dev/cleanroom/api/v1alpha1/trial"
	"cleanroom.dev/cleanroom/internal/workspace"
)

const changesNamed = 5

// Snapshot is the state of the paths that an unchanged check watches.
type Snapshot struct {
	watched, except []workspace.Glob
	// index gives each watched path's place in states.
	index  map[string]int32
	states []state
	// closed are the folders that could hold a watched path and may not be read.
	closed map[string]state
	// holders are the folders above an excepted path.
	holders map[string]bool
}

func globsOf(workdir string, check trial.UnchangedCheck) (watched, except []workspace.Glob) {
	if len(check.Paths) == 0 {
		check.Paths = []string{"."}
	}
	for _, pattern := range check.Paths {
		watched = append(watched, workspace.NewGlob(workdir, pattern))
	}
	for _, pattern := range check.Except {
		except = append(except, workspace.NewGlob(workdir, pattern))
	}
	return watched, except
}

// Snapshot remembers the watched paths before the agent starts.
func (c Checker) Snapshot(ctx context.Context, check trial.UnchangedCheck) (*Snapshot, error) {
	s := &Snapshot{index: map[string]int32{}}
	s.watched, s.except = globsOf(c.Workdir, check)
	for _, glob := range s.watched {
		if target, isLink := glob.Target(); isLink {
			s.watched = append(s.watched, target)
		}
	}
	reader := newStateReader(ctx)
	var err error
	s.closed, s.holders, err = s.walk(ctx, func(path string, entry fs.DirEntry) error {
		if _, known := s.index[path]; known {
			return nil
		}
		found, err := reader.read(path, entry, anySize)
		s.index[path], s.states = int32(len(s.states)), append(s.states, found)
		return err
	})
	return s, err
}

// Unchanged compares the watched paths with the snapshot.
func (c Checker) Unchanged(ctx context.Context, before *Snapshot) error {
	changes := changeList{checker: c}
	seen, reader := make([]bool, len(before.states)), newStateReader(ctx)
	added, newFolders := map[string]bool{}, map[string]bool{}
	closed, holders, err := before.walk(ctx, func(path string, entry fs.DirEntry) error {
		i, existed := before.index[path]
		switch {
		case !existed && entry.IsDir() && before.couldHoldExcepted(path):
			newFolders[path] = true
			return nil
		case !existed:
			if !added[path] {
				changes.note(path, "added")
			}
			if len(before.watched) > 1 { // Only then can a path come twice.
				added[path] = true
			}
			return fs.SkipDir
		case seen[i]:
			return nil
		}
		seen[i] = true
		now, err := reader.read(path, entry, before.states[i].size)
		if err == nil && now != before.states[i] {
			changes.note(path, "modified")
		}
		return err
	})
	if err != nil {
		return fmt.Errorf("expected no change, could not read the files: %w", err)
	}
	// A folder that comes or goes with an excepted file is no change of its own.
	for path := range newFolders {
		if !holders[path] && !before.leadsToExcepted(path) {
			changes.note(path, "added")
		}
	}
	for path, i := range before.index {
		if !seen[i] && (before.states[i] != folderState || (!before.holders[path] && !before.leadsToExcepted(path))) {
			changes.note(path, "deleted")
		}
	}
	for path, now := range closed {
		if now != before.closed[path] {
			changes.note(path, "closed to reading")
		}
	}
	return changes.err()
}

func (s *Snapshot) couldHoldExcepted(dir string) bool {
	return slices.ContainsFunc(s.except, func(glob workspace.Glob) bool { return glob.Below(dir) })
}

func (s *Snapshot) leadsToExcepted(dir string) bool {
	return slices.ContainsFunc(s.except, func(glob workspace.Glob) bool { return glob.LeadsThrough(dir) })
}

func (s *Snapshot) excepts(path string) bool {
	return slices.ContainsFunc(s.except, func(glob workspace.Glob) bool { return glob.Covers(path) })
}

// walk visits the watched paths. It also returns the closed folders, in which a file
// could otherwise be added unseen, and the folders above an excepted path.
func (s *Snapshot) walk(ctx context.Context, visit workspace.Visit) (closed map[string]state, holders map[string]bool, err error) {
	closed, holders = map[string]state{}, map[string]bool{}
	noteClosed := func(dir string) {
		if errors.Is(workspace.CheckReadable(dir+"/"), fs.ErrPermission) && !s.excepts(dir) {
			closed[dir] = unreadableState(dir)
		}
	}
	for _, glob := range s.watched {
		err := glob.Search(ctx, func(path string, entry fs.DirEntry) error {
			if s.excepts(path) {
				for dir := filepath.Dir(path); !holders[dir]; dir = filepath.Dir(dir) {
					holders[dir] = true
				}
				return fs.SkipDir
			}
			if err := visit(path, entry); err != nil || !entry.IsDir() {
				return err
			}
			noteClosed(path)
			return nil
		}, func(dir string) error {
			noteClosed(dir)
			return nil
		})
		if err != nil {
			return nil, nil, err
		}
	}
	return closed, holders, nil
}

// changeList counts all changes and names the first few by path.
type changeList struct {
	checker Checker
	first   [][2]string
	count   int
}

func (l *changeList) note(path, change string) {
	l.count++
	l.first = append(l.first, [2]string{path, change})
	slices.SortFunc(l.first, func(a, b [2]string) int { return slices.Compare(a[:], b[:]) })
	l.first = l.first[:min(len(l.first), changesNamed)]
}

func (l *changeList) err() error {
	if l.count == 0 {
		return nil
	}
	var named []string
	for _, change := range l.first {
		named = append(named, l.checker.quote(strings.TrimPrefix(change[0], l.checker.Workdir+"/"))+" "+change[1])
	}
	if l.count > len(named) {
		named = append(named, fmt.Sprintf("and %d more", l.count-len(named)))
	}
	return errors.New("expected no change, found " + strings.Join(named, ", "))
}
