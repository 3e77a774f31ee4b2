package workspace

import (
	"archive/tar"
	"bufio"
	"context"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"time"

	"cleanroom.dev/cleanroom/internal/protocol"
)

const copyBufferBytes = 128 << 10

// Roots cleans paths and drops those that lie under another.
func Roots(workdir string, paths []string) []string {
	all := []string{workdir}
	for _, path := range paths {
		all = append(all, Abs(workdir, path))
	}
	slices.Sort(all)
	var roots []string
	for _, path := range all {
		if !slices.ContainsFunc(roots, func(root string) bool { return Within(root, path) }) {
			roots = append(roots, path)
		}
	}
	return roots
}

// packer writes files, folders and links to a tar stream. It leaves out special
// files, and sends a file that it may not read as empty and unreadable.
type packer struct {
	archive *tar.Writer
	buffer  []byte
	// from is replaced by to at the start of each name.
	from, to string
}

func pack(out io.Writer, from, to string, fill func(*packer) error) error {
	buffered := bufio.NewWriterSize(out, copyBufferBytes)
	p := &packer{archive: tar.NewWriter(buffered), buffer: make([]byte, copyBufferBytes), from: from, to: to}
	if err := fill(p); err != nil {
		return err
	}
	return errors.Join(p.archive.Close(), buffered.Flush())
}

// PackRoots writes each root and all under it. A root that is a link to a folder is
// sent as that folder.
func PackRoots(ctx context.Context, out io.Writer, roots []string) error {
	return pack(out, "", "", func(p *packer) error {
		for _, root := range roots {
			info, err := os.Stat(root)
			if err != nil || !info.IsDir() {
				info, err = os.Lstat(root)
			}
			if IsUnreachable(err) || slices.ContainsFunc(Route(root), protocol.IsReserved) {
				continue
			}
			if err == nil {
				err = p.add(root, fs.FileInfoToDirEntry(info))
			}
			if err == nil && info.IsDir() {
				err = walk(ctx, root, p.add)
			}
			if err != nil {
				return err
			}
		}
		return nil
	})
}

// PackMatches writes all that the patterns cover.
func PackMatches(ctx context.Context, out io.Writer, workdir string, patterns []string) error {
	return pack(out, "", "", func(p *packer) error {
		for _, pattern := range patterns {
			if err := NewGlob(workdir, pattern).Walk(ctx, p.add); err != nil {
				return err
			}
		}
		return nil
	})
}

func (p *packer) add(path string, entry fs.DirEntry) error {
	info, err := entry.Info()
	if IsUnreachable(err) {
		return nil
	} else if err != nil {
		return err
	}
	stat := info.Sys().(*syscall.Stat_t) //nolint:forcetypeassert // Always so on Linux.
	header := &tar.Header{
		Name: p.to + strings.TrimPrefix(path, p.from), Mode: int64(stat.Mode & 0o7777), Format: tar.FormatPAX,
		Uid: int(stat.Uid), Gid: int(stat.Gid), ModTime: info.ModTime(),
	}
	switch info.Mode().Type() {
	case fs.ModeDir:
		header.Typeflag = tar.TypeDir
	case fs.ModeSymlink:
		header.Typeflag = tar.TypeSymlink
		if header.Linkname, err = os.Readlink(path); err != nil {
			return err
		}
	case 0:
		header.Typeflag = tar.TypeReg
		return p.addFile(path, header, info.Size())
	default:
		return nil
	}
	return p.archive.WriteHeader(header)
}

func (p *packer) addFile(path string, header *tar.Header, size int64) error {
	file, err := OpenWalked(path)
	if IsAbsent(err) {
		return nil
	} else if errors.Is(err, fs.ErrPermission) {
		header.Mode = 0
		return p.archive.WriteHeader(header)
	} else if err != nil {
		return err
	}
	defer func() { _ = file.Close() }()
	header.Size = size
	if err := p.archive.WriteHeader(header); err != nil {
		return err
	}
	// A kept process may shrink the file, such as its log, while it is read.
	_, err = io.CopyBuffer(p.archive, io.LimitReader(io.MultiReader(file, zeros{}), size), p.buffer)
	return err
}

type zeros struct{}

func (zeros) Read(data []byte) (int, error) {
	clear(data)
	return len(data), nil
}

// Copy lays what one folder holds over another.
func (w *Writer) Copy(ctx context.Context, from, to string) error {
	if err := w.MakeDir(to); err != nil {
		return err
	}
	reader, writer := io.Pipe()
	defer func() { _ = reader.Close() }()
	go func() {
		writer.CloseWithError(pack(writer, from, to, func(p *packer) error { return walk(ctx, from, p.add) }))
	}()
	_, err := w.Unpack(reader)
	return err
}

// Unpack puts an archive in place and returns the links that it made.
func (w *Writer) Unpack(in io.Reader) (links []string, err error) {
	var dirs []*tar.Header
	for archive := tar.NewReader(in); ; {
		header, err := archive.Next()
		if errors.Is(err, io.EOF) {
			break
		} else if err != nil {
			return nil, err
		}
		path := filepath.Clean(header.Name)
		switch header.Typeflag {
		case tar.TypeDir:
			dirs, err = append(dirs, header), w.MakeDir(path)
		case tar.TypeSymlink:
			links, err = append(links, path), w.create(path, func() error { return os.Symlink(header.Linkname, path) })
		default:
			if err = w.writeFile(path, header.FileInfo().Mode(), archive, w.ownerOf(header)); err == nil {
				err = os.Chtimes(path, time.Time{}, header.ModTime)
			}
		}
		if err != nil {
			return nil, err
		}
	}
	// Folders get their modes last, since a mode may forbid writing in them.
	for _, header := range slices.Backward(dirs) {
		err := errors.Join(chown(header.Name, w.ownerOf(header)), os.Chmod(header.Name, header.FileInfo().Mode()),
			os.Chtimes(header.Name, time.Time{}, header.ModTime))
		if err != nil && !errors.Is(err, fs.ErrPermission) { // A volume's own folder belongs to root.
			return nil, err
		}
	}
	return links, nil
}

func (w *Writer) ownerOf(header *tar.Header) *Owner {
	if w.Owner != nil || os.Geteuid() != 0 {
		return w.Owner
	}
	return &Owner{UID: header.Uid, GID: header.Gid}
}
