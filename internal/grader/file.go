package grader

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"syscall"

	"cleanroom.dev/cleanroom/api/v1alpha1/trial"
	"cleanroom.dev/cleanroom/internal/workspace"
)

// maxHoleBytes keeps a file that cost nothing to make from taking the whole of a grader's clock.
const maxHoleBytes = 16 << 30

// File checks one path.
func (c Checker) File(ctx context.Context, check *trial.FileCheck) error {
	if err := c.file(ctx, workspace.Abs(c.Workdir, check.Path), check); err != nil {
		return fmt.Errorf("%s: %w", check.Path, err)
	}
	return nil
}

func (c Checker) file(ctx context.Context, path string, check *trial.FileCheck) error {
	switch {
	case check.WantsAbsent():
		if info, err := os.Lstat(path); !workspace.IsAbsent(err) {
			return fmt.Errorf("expected nothing, found %s", describe(info, err))
		}
		return nil
	case check.IsEmpty():
		if info, err := os.Stat(path); err != nil || info.Mode().Type() == fs.ModeNamedPipe {
			return fmt.Errorf("expected it to exist, found %s", describe(info, err))
		}
		return nil
	}
	file, err := workspace.OpenRegular(path)
	if err != nil {
		return fmt.Errorf("expected a file %s, found %s", c.expectation(&check.Content), describe(nil, err))
	}
	defer func() { _ = file.Close() }()
	info, err := file.Stat()
	if err != nil {
		return err
	}
	if holes := info.Size() - info.Sys().(*syscall.Stat_t).Blocks*512; holes > maxHoleBytes {
		return fmt.Errorf("%w: expected a file %s, found a sparse one of %d bytes", ErrLimit, c.expectation(&check.Content), info.Size())
	}
	return c.content(ctx, &check.Content, io.NewSectionReader(file, 0, info.Size()))
}

func describe(info fs.FileInfo, err error) string {
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok && !workspace.IsAbsent(err) {
		return "a path that cannot be read (" + pathErr.Err.Error() + ")"
	}
	switch {
	case workspace.IsAbsent(err):
		return "nothing"
	case err != nil:
		return err.Error()
	default:
		return workspace.Kind(info.Mode())
	}
}
