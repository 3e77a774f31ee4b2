package workspace

import (
	"archive/tar"
	"bytes"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"
)

func TestRoundTripKeepsAnyTree(t *testing.T) {
	folder := rapid.SampledFrom([]string{"", "d/", "d/e/", " \n/", strings.Repeat("long", 60) + "/"})
	name := rapid.SampledFrom([]string{"a", "-rf", "é", "\xff\xfe", "a\nb", "*", `\`, "..."})
	content := rapid.SampledFrom([]string{"", "x", "\x00\r\n", strings.Repeat("y", copyBufferBytes+1), "/", "|", "->a", "->/etc/passwd", "->\xff"})
	rapid.Check(t, func(r *rapid.T) {
		files := tree{}
		for range rapid.IntRange(0, 8).Draw(r, "files") {
			files[folder.Draw(r, "folder")+name.Draw(r, "name")] = content.Draw(r, "content")
		}
		dir := files.make(t)
		want := readTree(t, dir)
		maps.DeleteFunc(want, func(_, content string) bool { return content == "|" })
		_, links := roundTrip(t, dir)
		if got := readTree(t, dir); !maps.Equal(got, want) {
			r.Fatalf("got %.40q, want %.40q", got, want)
		}
		found, err := Links(t.Context(), []string{dir})
		if slices.Sort(found); err != nil || !slices.Equal(found, slices.Sorted(slices.Values(links))) {
			r.Fatalf("Unpack made the links %q and Links found %q, %v", links, found, err)
		}
	})
}

func TestRoundTripKeepsModesTimesAndHardLinks(t *testing.T) {
	dir, modified := tree{"d/run": strings.Repeat("x", 1<<20)}.make(t), time.Unix(1e9, 123)
	must(t, os.Link(dir+"/d/run", dir+"/twin"))
	modes := map[string]os.FileMode{"/d/run": 0o751, "/d": 0o750}
	for name, mode := range modes {
		must(t, os.Chmod(dir+name, mode))
		must(t, os.Chtimes(dir+name, modified, modified))
	}
	if size, _ := roundTrip(t, dir); size > 3<<19 {
		t.Errorf("the archive has %d bytes, so the file went twice", size)
	}
	for name, mode := range modes {
		if info, err := os.Stat(dir + name); err != nil || info.Mode().Perm() != mode || !info.ModTime().Equal(modified) {
			t.Errorf("%s is %v, %v", name, info, err)
		}
	}
	first, _ := os.Stat(dir + "/d/run")
	if twin, _ := os.Stat(dir + "/twin"); !os.SameFile(first, twin) {
		t.Error("the hard link became a copy")
	}
}

func TestRoundTripKeepsHoles(t *testing.T) {
	const size = 1 << 40
	dir, marks := tree{}.make(t), []int64{0, 5 << 20, size / 2}
	file, err := os.Create(dir + "/sparse")
	must(t, err)
	for _, at := range marks {
		_, err := file.WriteAt([]byte("mark"), at)
		must(t, err)
	}
	must(t, file.Truncate(size))
	must(t, file.Close())
	if sent, _ := roundTrip(t, dir); sent > 16<<20 {
		t.Errorf("the archive has %d bytes", sent)
	}
	file, err = os.Open(dir + "/sparse")
	must(t, err)
	defer file.Close()
	for _, at := range marks {
		found := make([]byte, 5)
		if _, err := file.ReadAt(found, at); err != nil || string(found) != "mark\x00" {
			t.Errorf("at %d: %q, %v", at, found, err)
		}
	}
	if info, _ := file.Stat(); info.Size() != size {
		t.Errorf("the size is %d", info.Size())
	}
}

func TestOverlappingMatchesAreRestored(t *testing.T) {
	dir := tree{"tests/a.py": "old", "src.py": "old"}.make(t)
	must(t, os.Link(dir+"/tests/a.py", dir+"/tests/b.py"))
	patterns, want := []string{"tests", "tests/*.py"}, readTree(t, dir)
	var saved bytes.Buffer
	must(t, PackMatches(t.Context(), &saved, dir, patterns))
	for _, name := range []string{"tests/a.py", "tests/conftest.py", "src.py"} {
		must(t, os.WriteFile(filepath.Join(dir, name), []byte("new"), 0o644))
	}
	want["src.py"] = "new"
	writer := Writer{Untrusted: []string{dir}}
	must(t, writer.RemoveMatches(t.Context(), dir, patterns))
	_, err := writer.Unpack(&saved)
	if got := readTree(t, dir); err != nil || !maps.Equal(got, want) {
		t.Errorf("got %q, %v; want %q", got, err, want)
	}
}

func TestUnpackRefusesRelativeNames(t *testing.T) {
	var data bytes.Buffer
	archive := tar.NewWriter(&data)
	must(t, archive.WriteHeader(&tar.Header{Name: "a/b", Typeflag: tar.TypeDir}))
	must(t, archive.Close())
	if _, err := new(Writer).Unpack(&data); err == nil || !strings.Contains(err.Error(), "relative") {
		t.Errorf("got %v", err)
	}
}

// FuzzUnpack builds each entry from three bytes, so that every name and target lies in a temporary folder.
func FuzzUnpack(f *testing.F) {
	f.Add([]byte{1, 0, 0, 0, 1, 0}, []byte("x"))          // A file under a link.
	f.Add([]byte{2, 0, 0, 2, 3, 0, 1, 0, 0}, []byte(nil)) // A link in place of a folder.
	f.Add([]byte{1, 0, 0, 3, 2, 1}, []byte(nil))          // A hard link through a link.
	f.Add([]byte{4, 2, 0}, append(make([]byte, 15), 1, 'x'))
	names := []string{"a", "a/secret", "b", "a/sub", "b/c"}
	f.Fuzz(func(t *testing.T, entries, body []byte) {
		dir := tree{"root": "/", "outside/secret": "secret", "outside/sub": "/"}.make(t)
		root, outside := dir+"/root/", dir+"/outside"
		want := readTree(t, outside)
		var data bytes.Buffer
		archive := tar.NewWriter(&data)
		for ; len(entries) >= 3; entries = entries[3:] {
			header := &tar.Header{Name: root + names[int(entries[1])%len(names)], Mode: 0o700, Typeflag: tar.TypeReg}
			switch entries[0] % 5 {
			case 1:
				header.Typeflag, header.Linkname = tar.TypeSymlink, []string{outside, outside + "/secret", "b"}[entries[2]%3]
			case 2:
				header.Typeflag = tar.TypeDir
			case 3:
				header.Typeflag, header.Linkname = tar.TypeLink, root+names[int(entries[2])%len(names)]
			case 4:
				header.PAXRecords = map[string]string{sparseSize: "100"}
			}
			if header.Typeflag == tar.TypeReg {
				header.Size = int64(len(body))
			}
			must(t, archive.WriteHeader(header))
			_, err := archive.Write(body[:header.Size])
			must(t, err)
		}
		must(t, archive.Close())
		_, _ = (&Writer{Untrusted: []string{dir + "/root"}}).Unpack(&data) // It may refuse.
		if got := readTree(t, outside); !maps.Equal(got, want) {
			t.Errorf("outside the root there is now %q", got)
		}
		for _, path := range []string{outside, outside + "/sub", outside + "/secret"} {
			if info, _ := os.Stat(path); info.ModTime().Unix() == 0 {
				t.Errorf("%s got the archive's time", path)
			}
		}
		if slices.Contains(slices.Collect(maps.Values(readTree(t, dir+"/root"))), "secret") && !bytes.Contains(body, []byte("secret")) {
			t.Error("a file from outside is now in the root")
		}
	})
}
