//go:build e2e

// Package e2e tests the deployed operator on a real cluster, as its users drive it.
package e2e

import (
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"k8s.io/client-go/tools/clientcmd"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"cleanroom.dev/cleanroom/internal/kube"
)

const (
	operatorNamespace = "cleanroom-system"
	// repo is the checkout's root, from this folder.
	repo = "../.."
)

var cluster client.Client

func TestE2E(t *testing.T) {
	RegisterFailHandler(Fail)
	SetDefaultEventuallyTimeout(2 * time.Minute)
	SetDefaultEventuallyPollingInterval(250 * time.Millisecond)
	RunSpecs(t, "e2e")
}

var _ = BeforeSuite(func() {
	// Never the user's own context: these tests stop parts of the cluster.
	Expect(os.Getenv("KUBECONFIG")).To(ContainSubstring("/bin/kubeconfig"), "run the suite with make test-e2e")
	config, err := clientcmd.BuildConfigFromFlags("", os.Getenv("KUBECONFIG"))
	Expect(err).NotTo(HaveOccurred())
	config.QPS = -1
	scheme, err := kube.Scheme()
	Expect(err).NotTo(HaveOccurred())
	cluster, err = client.New(config, client.Options{Scheme: scheme})
	Expect(err).NotTo(HaveOccurred())
})

// try runs a program of the checkout from its root, and returns all that it printed.
func try(stdin, program string, args ...string) (string, error) {
	path, err := filepath.Abs(filepath.Join(repo, program))
	if err != nil {
		return "", err
	}
	command := exec.CommandContext(context.Background(), path, args...)
	command.Dir, command.Stdin = repo, strings.NewReader(stdin)
	output, err := command.CombinedOutput()
	return string(output), err
}

// must is try for a program that has to succeed.
func must(program string, args ...string) string {
	GinkgoHelper()
	output, err := try("", program, args...)
	Expect(err).NotTo(HaveOccurred(), "%s %s: %s", program, strings.Join(args, " "), output)
	return output
}
