package workspace

import (
	"bytes"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
)

// tree maps names to a file's content, "/" for a folder, "|" for a FIFO or "->target" for a link.
type tree map[string]string

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func (files tree) make(t testing.TB) string {
	t.Helper()
	dir, err := filepath.EvalSymlinks(t.TempDir())
	must(t, err)
	for name, content := range files {
		path := filepath.Join(dir, name)
		must(t, os.MkdirAll(filepath.Dir(path), 0o755))
		if target, isLink := strings.CutPrefix(content, "->"); isLink {
			must(t, os.Symlink(target, path))
		} else if content == "/" {
			must(t, os.MkdirAll(path, 0o755))
		} else if content == "|" {
			must(t, syscall.Mkfifo(path, 0o644))
		} else {
			must(t, os.WriteFile(path, []byte(content), 0o644))
		}
	}
	return dir
}

func readTree(t testing.TB, dir string) tree {
	t.Helper()
	files := tree{}
	must(t, filepath.WalkDir(dir, func(path string, entry fs.DirEntry, err error) error {
		if err != nil || path == dir {
			return err
		}
		name := path[len(dir)+1:]
		switch entry.Type() {
		case fs.ModeDir:
			files[name] = "/"
		case fs.ModeSymlink:
			files[name], err = os.Readlink(path)
			files[name] = "->" + files[name]
		case fs.ModeNamedPipe:
			files[name] = "|"
		default:
			var data []byte
			data, err = os.ReadFile(path)
			files[name] = string(data)
		}
		return err
	}))
	return files
}

// roundTrip replaces a folder by its unpacked archive, as a fresh container does.
func roundTrip(t testing.TB, dir string) (archiveBytes int, links []string) {
	t.Helper()
	var archive bytes.Buffer
	must(t, PackRoots(t.Context(), &archive, []string{dir}))
	must(t, Remove(dir))
	archiveBytes = archive.Len()
	links, err := (&Writer{Untrusted: []string{dir}}).Unpack(&archive)
	must(t, err)
	return archiveBytes, links
}
