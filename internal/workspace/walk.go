package workspace

import (
	"context"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"syscall"

	"cleanroom.dev/cleanroom/internal/protocol"
)

// entriesAtOnce keeps memory flat in a folder of any size.
const entriesAtOnce = 256

// Visit is called for each entry of a walk. For a folder it may return fs.SkipDir.
type Visit func(path string, entry fs.DirEntry) error

// walk visits what lies under dir, parents first. It stays out of reserved folders
// unless dir names one. A folder that is gone or may not be read has no entries.
func walk(ctx context.Context, dir string, visit Visit) error {
	route := Route(dir)
	if !protocol.IsReserved(dir) && strays(route) {
		return nil
	}
	return walkBelow(ctx, dir, route[len(route)-1] == "/", visit)
}

func walkBelow(ctx context.Context, dir string, isRoot bool, visit Visit) error {
	folder, err := os.OpenFile(dir, os.O_RDONLY|syscall.O_DIRECTORY, 0)
	if err == nil {
		defer func() { _ = folder.Close() }()
	}
	for err == nil {
		var entries []fs.DirEntry
		entries, err = folder.ReadDir(entriesAtOnce)
		for _, entry := range entries {
			if isRoot && protocol.IsReserved("/"+entry.Name()) {
				continue
			}
			if err := walkEntry(ctx, filepath.Join(dir, entry.Name()), entry, visit); err != nil {
				return err
			}
		}
	}
	if errors.Is(err, io.EOF) || IsUnreachable(err) {
		return nil
	}
	return err
}

func walkEntry(ctx context.Context, path string, entry fs.DirEntry, visit Visit) error {
	err := ctx.Err()
	if err == nil {
		err = visit(path, entry)
	}
	if err == nil && entry.IsDir() {
		return walkBelow(ctx, path, false, visit)
	}
	if errors.Is(err, fs.SkipDir) {
		return nil
	}
	return err
}
