package workspace

import (
	"context"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"golang.org/x/sys/unix"
)

// Remove deletes a path and all under it, folders without write permission too.
func Remove(path string) error {
	err := os.RemoveAll(path)
	if err == nil || IsAbsent(err) {
		return nil
	}
	_ = filepath.WalkDir(path, func(below string, entry fs.DirEntry, err error) error {
		if err == nil && entry.IsDir() {
			_ = os.Chmod(below, 0o700) // The second attempt reports what remains.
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
		if link := w.untrustedLink(glob.base); link != "" {
			if err := os.Remove(link); err != nil {
				return err
			}
		}
		remove := func(path string, _ fs.DirEntry) error { return Remove(path) }
		if err := glob.Search(ctx, remove, w.refuseUnlisted); err != nil {
			return err
		}
	}
	return nil
}

// refuseUnlisted finds a folder whose files a script could open by name, and a walk cannot see.
func (w *Writer) refuseUnlisted(dir string) error {
	if w.isUntrusted(dir) && unix.Access(dir+"/", unix.X_OK) == nil && CheckReadable(dir) != nil {
		return fmt.Errorf("the folder %q cannot be listed", dir)
	}
	return nil
}
