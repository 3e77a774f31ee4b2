package grader

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"sigs.k8s.io/yaml"
)

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func newChecker(t testing.TB) Checker {
	dir, err := filepath.EvalSymlinks(t.TempDir())
	must(t, err)
	return Checker{Workdir: dir, Mask: strings.NewReplacer("s3cret", "***").Replace}
}

func parse[T any](t testing.TB, manifest string) *T {
	t.Helper()
	var value T
	must(t, yaml.UnmarshalStrict([]byte(manifest), &value))
	return &value
}

func (c Checker) shell(t testing.TB, script string) {
	t.Helper()
	command := exec.CommandContext(t.Context(), "sh", "-ec", script)
	command.Dir = c.Workdir
	if out, err := command.CombinedOutput(); err != nil {
		t.Fatalf("%s: %v: %s", script, err, out)
	}
}

// expect wants an error that holds the text, or none for no text.
func expect(t testing.TB, err error, text string) {
	t.Helper()
	if (err == nil) != (text == "") || (err != nil && !strings.Contains(err.Error(), text)) {
		t.Errorf("got %v, want %q", err, text)
	}
}

// ranAsNobody runs the test again in a child process if this one is root, whom no mode stops.
func ranAsNobody(t *testing.T) bool {
	if os.Geteuid() != 0 {
		return false
	}
	command := exec.CommandContext(t.Context(), "/proc/self/exe", "-test.run=^"+t.Name()+"$")
	command.Dir, command.Env = "/", []string{"PATH=" + os.Getenv("PATH")}
	command.SysProcAttr = &syscall.SysProcAttr{Credential: &syscall.Credential{Uid: 65534, Gid: 65534}}
	if out, err := command.CombinedOutput(); err != nil {
		t.Errorf("%v: %s", err, out)
	}
	return true
}
