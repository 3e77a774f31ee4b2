package workspace

import (
	"archive/tar"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"time"
)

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

// folder is what is set once a folder is full, since a mode may forbid writing in it.
type folder struct {
	path     string
	mode     fs.FileMode
	owner    *Owner
	modified time.Time
}

// Unpack puts an archive in place and returns the links that it made.
func (w *Writer) Unpack(in io.Reader) (links []string, err error) {
	var folders []folder
	for archive := tar.NewReader(in); ; {
		header, err := archive.Next()
		if errors.Is(err, io.EOF) {
			break
		} else if err != nil {
			return nil, err
		}
		path := filepath.Clean(header.Name)
		switch {
		case !filepath.IsAbs(path):
			err = fmt.Errorf("the archive has the relative name %q", path)
		case header.Typeflag == tar.TypeDir:
			folders, err = append(folders, folder{path, header.FileInfo().Mode(), w.ownerOf(header), header.ModTime}), w.MakeDir(path)
		case header.Typeflag == tar.TypeSymlink:
			links, err = append(links, path), w.create(path, func() error {
				if err := os.Symlink(header.Linkname, path); err != nil {
					return err
				}
				return chown(path, w.ownerOf(header))
			})
		case header.Typeflag == tar.TypeLink:
			err = w.hardLink(filepath.Clean(header.Linkname), path)
		case header.Typeflag == tar.TypeReg:
			err = w.unpackFile(path, header, archive)
		default:
			err = fmt.Errorf("the archive has the special file %q", path)
		}
		if err != nil {
			return nil, err
		}
	}
	for _, dir := range slices.Backward(folders) {
		// A later entry may have put a link in its place, or above it.
		if err := w.MakeDir(dir.path); err != nil {
			return nil, err
		}
		err := errors.Join(chown(dir.path, dir.owner), os.Chmod(dir.path, dir.mode), os.Chtimes(dir.path, time.Time{}, dir.modified))
		if err != nil && !errors.Is(err, fs.ErrPermission) { // A volume's own folder belongs to root.
			return nil, err
		}
	}
	return links, nil
}

func (w *Writer) unpackFile(path string, header *tar.Header, body io.Reader) error {
	err := w.writeFile(path, header.FileInfo().Mode(), w.ownerOf(header), func(file *os.File) error {
		if size, sparse := header.PAXRecords[sparseSize]; sparse {
			return w.fillSparse(file, body, size)
		}
		return w.fill(file, body)
	})
	if err != nil {
		return err
	}
	return os.Chtimes(path, time.Time{}, header.ModTime)
}

// hardLink takes only a regular file that is reached through no link of the agent's.
func (w *Writer) hardLink(first, path string) error {
	return w.create(path, func() error {
		if info, err := os.Lstat(first); err != nil || !info.Mode().IsRegular() || w.untrustedLink(first) != "" {
			return fmt.Errorf("%s is a hard link to %s, which is not a file", path, first)
		}
		return os.Link(first, path)
	})
}

func (w *Writer) ownerOf(header *tar.Header) *Owner {
	if w.Owner != nil || os.Geteuid() != 0 {
		return w.Owner
	}
	return &Owner{UID: header.Uid, GID: header.Gid}
}
