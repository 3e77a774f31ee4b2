package main

import (
	"archive/tar"
	"bytes"
	"errors"
	"io"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"github.com/google/go-containerregistry/pkg/v1/mutate"
	"github.com/google/go-containerregistry/pkg/v1/tarball"
)

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func folder(t *testing.T, content string) string {
	t.Helper()
	dir := t.TempDir()
	check(t, os.WriteFile(filepath.Join(dir, "file"), []byte(content), 0o644))
	return dir
}

func save(t *testing.T, o options) (archive, imageName string) {
	t.Helper()
	img, err := build(o)
	check(t, err)
	archive = filepath.Join(t.TempDir(), "image.tar")
	imageName, err = write(img, "localhost/test", archive)
	check(t, err)
	return archive, imageName
}

func TestOutputDependsOnContentAlone(t *testing.T) {
	old := folder(t, "a")
	check(t, os.Chtimes(filepath.Join(old, "file"), time.Time{}, time.Unix(1e9, 0)))
	first, firstName := save(t, options{adds: []string{old + ":/"}})
	second, _ := save(t, options{adds: []string{folder(t, "a") + ":/"}})
	_, changedName := save(t, options{adds: []string{folder(t, "b") + ":/"}})

	a, err := os.ReadFile(first)
	check(t, err)
	b, err := os.ReadFile(second)
	check(t, err)
	if !bytes.Equal(a, b) {
		t.Error("the same content gave different archives")
	}
	if firstName == changedName {
		t.Errorf("different content has the same name, %s", firstName)
	}
}

func TestBaseIsExtended(t *testing.T) {
	base, _ := save(t, options{
		adds: []string{folder(t, "base") + ":/"}, user: "7", cmd: []string{"sh"}, env: []string{"A=1", "B=1"},
	})
	archive, _ := save(t, options{
		base: base, adds: []string{folder(t, "top") + "/file:/opt/top"}, entrypoint: []string{"/opt/top"}, env: []string{"A=2"},
	})
	img, err := tarball.ImageFromPath(archive, nil)
	check(t, err)
	file, err := img.ConfigFile()
	check(t, err)
	if c := file.Config; c.User != "7" || c.Cmd != nil || !slices.Equal(c.Env, []string{"B=1", "A=2"}) {
		t.Errorf("config is %+v", c)
	}

	files := map[string]string{}
	for r := tar.NewReader(mutate.Extract(img)); ; {
		h, err := r.Next()
		if errors.Is(err, io.EOF) {
			break
		}
		check(t, err)
		data, err := io.ReadAll(r)
		check(t, err)
		files[h.Name] = string(data)
	}
	if want := map[string]string{"file": "base", "opt/top": "top"}; !maps.Equal(files, want) {
		t.Errorf("files are %v, want %v", files, want)
	}
}

func TestBadOptionsAreRefused(t *testing.T) {
	dir := folder(t, "a")
	for _, o := range []options{
		{adds: []string{dir}},
		{adds: []string{dir + "/missing:/x"}},
		{adds: []string{dir + "/file:/"}},
		{env: []string{"A"}},
		{base: dir + "/file"},
	} {
		if _, err := build(o); err == nil {
			t.Errorf("%+v was accepted", o)
		}
	}
}
