package workspace

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"cleanroom.dev/cleanroom/internal/protocol"
)

// Owner is a user and a group.
type Owner struct{ UID, GID int }

// Writer puts files in place.
type Writer struct {
	// Untrusted are the paths that the agent controlled. No link in them is followed;
	// elsewhere the image's own links, such as /bin, are.
	Untrusted []string
	// Owner, if set, gets all that is written. Only root can set it.
	Owner *Owner

	readyDir string
	buffer   []byte
}

// Lay writes files in order, relative ones under dir.
func (w *Writer) Lay(ctx context.Context, dir string, files []protocol.File) error {
	for _, file := range files {
		if err := w.lay(ctx, Abs(dir, file.Path), file); err != nil {
			return fmt.Errorf("laying out %s: %w", file.Path, err)
		}
	}
	return nil
}

func (w *Writer) lay(ctx context.Context, path string, file protocol.File) error {
	switch {
	case file.CopyFrom != "":
		return w.Copy(ctx, file.CopyFrom, path)
	case file.Executable:
		return w.writeFile(path, 0o755, bytes.NewReader(file.Data), w.Owner)
	default:
		return w.writeFile(path, 0o644, bytes.NewReader(file.Data), w.Owner)
	}
}

// MakeDir makes a folder and those above it.
func (w *Writer) MakeDir(dir string) error {
	if dir == "/" || (w.readyDir != "" && Within(dir, w.readyDir)) {
		return nil
	}
	if err := w.MakeDir(filepath.Dir(dir)); err != nil {
		return err
	}
	stat := os.Stat
	if w.isUntrusted(dir) {
		stat = os.Lstat
	}
	if info, err := stat(dir); err != nil || !info.IsDir() {
		if err := os.Remove(dir); err != nil && !IsAbsent(err) {
			return err
		}
		if err := os.Mkdir(dir, 0o755); err != nil {
			return err
		}
		if err := chown(dir, w.Owner); err != nil {
			return err
		}
	}
	w.readyDir = dir
	return nil
}

func (w *Writer) isUntrusted(path string) bool {
	return slices.ContainsFunc(w.Untrusted, func(root string) bool { return Within(root, path) })
}

// create runs an exclusive create at path, removing what is in the way.
func (w *Writer) create(path string, create func() error) error {
	if err := w.MakeDir(filepath.Dir(path)); err != nil {
		return err
	}
	err := create()
	if !errors.Is(err, fs.ErrExist) {
		return err
	}
	if info, err := os.Lstat(path); err == nil && info.IsDir() && !w.isUntrusted(path) {
		return fmt.Errorf("%s is a folder; name the file itself", path)
	}
	w.readyDir = filepath.Dir(path)
	if err := Remove(path); err != nil {
		return err
	}
	return create()
}

func (w *Writer) writeFile(path string, mode fs.FileMode, content io.Reader, owner *Owner) error {
	var file *os.File
	err := w.create(path, func() (err error) {
		file, err = os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
		return err
	})
	if err != nil {
		return err
	}
	if w.buffer == nil {
		w.buffer = make([]byte, copyBufferBytes)
	}
	// Hiding ReadFrom makes the copy use our buffer, and not a new one for each file.
	_, err = io.CopyBuffer(struct{ io.Writer }{file}, content, w.buffer)
	return errors.Join(err, chown(path, owner), file.Chmod(mode), file.Close())
}

func chown(path string, owner *Owner) error {
	if owner == nil || (owner.UID == os.Geteuid() && owner.GID == os.Getegid()) {
		return nil
	}
	return os.Lchown(path, owner.UID, owner.GID)
}

// Remove deletes a path and all under it, folders without write permission too.
func Remove(path string) error {
	err := os.RemoveAll(path)
	if err == nil || IsAbsent(err) {
		return nil
	}
	_ = filepath.WalkDir(path, func(below string, entry fs.DirEntry, err error) error {
		if err == nil && entry.IsDir() {
			_ = os.Chmod(below, 0o700) //nolint:gosec // The second attempt reports what remains.
		}
		return nil
	})
	return os.RemoveAll(path)
}

// Clear removes a path, or only what it holds if it is a mount point or sits in a
// folder that this user cannot write.
func Clear(path string) error {
	err := Remove(path)
	if entries, readErr := os.ReadDir(path); err != nil && readErr == nil && len(entries) == 0 {
		return nil
	}
	return err
}

// RemoveMatches deletes all that the patterns cover. A link in an untrusted path
// on the way to a match is deleted in its place.
func (w *Writer) RemoveMatches(ctx context.Context, workdir string, patterns []string) error {
	w.readyDir = ""
	for _, pattern := range patterns {
		glob := NewGlob(workdir, pattern)
		for _, step := range Route(glob.base) {
			if _, err := os.Readlink(step); err == nil && w.isUntrusted(step) {
				if err := os.Remove(step); err != nil {
					return err
				}
				break
			}
		}
		err := glob.Walk(ctx, func(path string, _ fs.DirEntry) error { return Remove(path) })
		if err != nil {
			return err
		}
	}
	return nil
}
