package workspace

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"

	"golang.org/x/sys/unix"

	"cleanroom.dev/cleanroom/internal/protocol"
)

// maxLinks is the kernel's own bound on links in one path.
const maxLinks = 40

// Route lists each path that the kernel would pass through to reach path; the last
// is where it leads. It stops at a reserved folder, whose links depend on who asks.
func Route(path string) []string {
	route, at, links := []string{"/"}, "/", 0
	for rest := strings.Split(path, "/"); len(rest) > 0; {
		at, rest = filepath.Join(at, rest[0]), rest[1:]
		route = append(route, at)
		if protocol.IsReserved(at) {
			break
		}
		if target, err := os.Readlink(at); err == nil && links < maxLinks {
			links++
			rest = append(strings.Split(target, "/"), rest...)
			if at = filepath.Dir(at); filepath.IsAbs(target) {
				at = "/"
			}
		}
	}
	return route
}

// strays reports whether a route enters a reserved folder, or goes too deep for
// Route to have seen its links, which the kernel would still follow.
func strays(route []string) bool {
	return slices.ContainsFunc(route, func(step string) bool { return protocol.IsReserved(step) || len(step) >= unix.PathMax })
}

// IsUnreachable reports whether an error means that nothing can be read at a path.
func IsUnreachable(err error) bool {
	return IsAbsent(err) || errors.Is(err, fs.ErrPermission) || errors.Is(err, syscall.ELOOP)
}

// IsAbsent reports whether an error means that nothing is at a path.
func IsAbsent(err error) bool {
	return errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR)
}

// OpenRegular opens a regular file. It never blocks on a FIFO, does not follow a
// link in the last place, and lets no other link lead it into a reserved folder.
func OpenRegular(path string) (*os.File, error) {
	if !protocol.IsReserved(path) && strays(Route(filepath.Dir(path))) {
		return nil, errors.New("a link into a system folder")
	}
	info, err := os.Lstat(path)
	if err != nil {
		return nil, err
	}
	if !info.Mode().IsRegular() {
		return nil, errors.New(Kind(info.Mode()))
	}
	return OpenWalked(path)
}

// OpenWalked opens what a walk saw as a regular file, and checks that it still is one.
func OpenWalked(path string) (*os.File, error) {
	file, err := os.OpenFile(path, os.O_RDONLY|syscall.O_NOFOLLOW|syscall.O_NONBLOCK, 0)
	if err != nil {
		return nil, err
	}
	info, err := file.Stat()
	if err == nil && !info.Mode().IsRegular() {
		err = errors.New(Kind(info.Mode()))
	}
	if err != nil {
		return nil, errors.Join(err, file.Close())
	}
	return file, nil
}

// CheckReadable reports why this user cannot list and enter a folder.
func CheckReadable(dir string) error { return unix.Access(dir, unix.R_OK|unix.X_OK) }

// CheckWritable reports why this user cannot make files in a folder.
func CheckWritable(dir string) error { return unix.Access(dir, unix.W_OK|unix.X_OK) }

// ReadHead reads at most limit bytes of a regular file.
func ReadHead(path string, limit int64) ([]byte, error) {
	file, err := OpenRegular(path)
	if err != nil {
		return nil, err
	}
	defer func() { _ = file.Close() }()
	return io.ReadAll(io.LimitReader(file, limit))
}

// Kind names a type of file for a message.
func Kind(mode fs.FileMode) string {
	switch mode.Type() {
	case 0:
		return "a file"
	case fs.ModeDir:
		return "a folder"
	case fs.ModeSymlink:
		return "a symbolic link"
	case fs.ModeNamedPipe:
		return "a FIFO"
	case fs.ModeSocket:
		return "a socket"
	default:
		return fmt.Sprintf("a special file (%s)", mode.Type())
	}
}
