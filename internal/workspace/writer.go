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
	// Laid lists the files and links that Lay has put in the untrusted paths, which
	// a LinkPolicy must keep apart from the agent's own beside them.
	Laid []string

	laying   bool
	readyDir string
	buffer   []byte
}

// Lay writes files in order, relative ones under dir.
func (w *Writer) Lay(ctx context.Context, dir string, files []protocol.File) error {
	w.laying = true
	defer func() { w.laying = false }()
	for _, file := range files {
		if err := w.lay(ctx, Abs(dir, file.Path), file); err != nil {
			return fmt.Errorf("laying out %s: %w", file.Path, err)
		}
	}
	return nil
}

func (w *Writer) lay(ctx context.Context, path string, file protocol.File) error {
	if file.CopyFrom != "" {
		return w.Copy(ctx, file.CopyFrom, path)
	}
	mode := fs.FileMode(0o644)
	if file.Executable {
		mode = 0o755
	}
	return w.writeFile(path, mode, w.Owner, func(to *os.File) error { return w.fill(to, bytes.NewReader(file.Data)) })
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
	if w.laying && w.isUntrusted(path) {
		w.Laid = append(w.Laid, path)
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

func (w *Writer) writeFile(path string, mode fs.FileMode, owner *Owner, fill func(*os.File) error) error {
	var file *os.File
	err := w.create(path, func() (err error) {
		file, err = os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
		return err
	})
	if err != nil {
		return err
	}
	return errors.Join(fill(file), chown(path, owner), file.Chmod(mode), file.Close())
}

func (w *Writer) fill(file *os.File, content io.Reader) error {
	if w.buffer == nil {
		w.buffer = make([]byte, copyBufferBytes)
	}
	// Hiding ReadFrom makes the copy use our buffer, and not a new one for each file.
	_, err := io.CopyBuffer(struct{ io.Writer }{file}, content, w.buffer)
	return err
}

// untrustedLink is the first link of the agent's on the way to a path, if there is one.
func (w *Writer) untrustedLink(path string) string {
	for _, step := range Route(path) {
		if _, err := os.Readlink(step); err == nil && w.isUntrusted(step) {
			return step
		}
	}
	return ""
}

func chown(path string, owner *Owner) error {
	if owner == nil || (owner.UID == os.Geteuid() && owner.GID == os.Getegid()) {
		return nil
	}
	return os.Lchown(path, owner.UID, owner.GID)
}
