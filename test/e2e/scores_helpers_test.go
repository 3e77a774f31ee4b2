//go:build e2e

package e2e

import (
	"os"
	"path/filepath"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"github.com/onsi/gomega/types"

	"cleanroom.dev/cleanroom/internal/record"
)

// loadBuiltImage builds an image from mkimage's flags and loads it into the cluster.
func loadBuiltImage(name string, flags ...string) {
	GinkgoHelper()
	archive := filepath.Join(GinkgoT().TempDir(), "image.tar")
	must("bin/mkimage", append([]string{"-o", archive, "-name", name}, flags...)...)
	must("hack/load-image", archive)
}

// loadImageOfFiles loads an image that holds only these executable files.
func loadImageOfFiles(name string, files map[string]string) {
	GinkgoHelper()
	root := filepath.Join(GinkgoT().TempDir(), "root")
	for path, content := range files {
		path = filepath.Join(root, path)
		Expect(os.MkdirAll(filepath.Dir(path), 0o755)).To(Succeed())
		Expect(os.WriteFile(path, []byte(content), 0o755)).To(Succeed())
	}
	loadBuiltImage(name, "-add", root+":/")
}

// endTrial matches a record, and shows the whole result when it does not.
func endTrial(outcome record.Outcome, ending record.Ending) types.GomegaMatcher {
	return HaveField("Result", And(HaveField("Ending", ending), Satisfy(func(r record.Result) bool { return r.Outcome() == outcome })))
}

func passTrial() types.GomegaMatcher { return endTrial(record.Passed, record.Exited) }

// scoreGroup matches an entry of byPolarity or byLabel.
func scoreGroup(value string, tasks int32, passRate float64) types.GomegaMatcher {
	return And(HaveField("Value", value), HaveField("Tasks", tasks), HaveField("PassRate.Value", passRate))
}
