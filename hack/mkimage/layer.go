package main

import (
	"archive/tar"
	"bytes"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"
	"time"

	v1 "github.com/google/go-containerregistry/pkg/v1"
	"github.com/google/go-containerregistry/pkg/v1/tarball"
)

// layers returns one layer for each tar file, then one for all the SOURCE:DEST pairs.
func layers(tars, adds []string) ([]v1.Layer, error) {
	var all []v1.Layer
	for _, file := range tars {
		layer, err := tarball.LayerFromFile(file, tarball.WithCompressedCaching)
		if err != nil {
			return nil, err
		}
		all = append(all, layer)
	}
	if len(adds) == 0 {
		return all, nil
	}
	data, err := pack(adds)
	if err != nil {
		return nil, err
	}
	open := func() (io.ReadCloser, error) { return io.NopCloser(bytes.NewReader(data)), nil }
	layer, err := tarball.LayerFromOpener(open, tarball.WithCompressedCaching)
	return append(all, layer), err
}

// pack writes no entries for DEST's parents: the runtime makes those that are missing, and an
// entry would reset the mode of one that the base has, such as /tmp.
func pack(adds []string) ([]byte, error) {
	var buf bytes.Buffer
	w := tar.NewWriter(&buf)
	for _, add := range adds {
		source, dest, ok := strings.Cut(add, ":")
		if !ok {
			return nil, fmt.Errorf("-add %q: want SOURCE:DEST", add)
		}
		source, err := filepath.EvalSymlinks(source)
		if err != nil {
			return nil, err
		}
		err = filepath.Walk(source, func(file string, info fs.FileInfo, err error) error {
			if err != nil {
				return err
			}
			rel, err := filepath.Rel(source, file)
			if err != nil {
				return err
			}
			return packEntry(w, file, path.Join("/", dest, filepath.ToSlash(rel))[1:], info)
		})
		if err != nil {
			return nil, err
		}
	}
	err := w.Close()
	return buf.Bytes(), err
}

func packEntry(w *tar.Writer, file, entry string, info fs.FileInfo) error {
	if entry == "" {
		if !info.IsDir() {
			return fmt.Errorf("%s is a file: its DEST must include the file's name", file)
		}
		return nil
	}
	var link string
	if info.Mode()&fs.ModeSymlink != 0 {
		var err error
		if link, err = os.Readlink(file); err != nil {
			return err
		}
	}
	h, err := tar.FileInfoHeader(info, link)
	if err != nil {
		return err
	}
	err = w.WriteHeader(&tar.Header{
		Name: entry, Typeflag: h.Typeflag, Mode: h.Mode, Size: h.Size, Linkname: link, ModTime: time.Unix(0, 0),
	})
	if err != nil || !info.Mode().IsRegular() {
		return err
	}
	data, err := os.ReadFile(file)
	if err != nil {
		return err
	}
	_, err = w.Write(data)
	return err
}
