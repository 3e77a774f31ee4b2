//go:build e2e

package e2e

import (
	"context"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"cleanroom.dev/cleanroom/api/v1alpha1"
	"cleanroom.dev/cleanroom/internal/ledger"
	"cleanroom.dev/cleanroom/internal/pod"
	"cleanroom.dev/cleanroom/internal/record"
	"cleanroom.dev/cleanroom/internal/store"
	"cleanroom.dev/cleanroom/internal/summary"
)

const chaosTasks, chaosTrials = 10, 30

// chaos is a seeded series of faults, and the pods that it took away.
type chaos struct {
	space
	random  *rand.Rand
	victims map[string]bool
}

func (c *chaos) strike(ctx context.Context, remove func(context.Context, *corev1.Pod) error) {
	Eventually(func() (struck bool, err error) {
		pods, err := c.pods()
		pods = slices.DeleteFunc(pods, func(p corev1.Pod) bool { return pod.IsOver(&p) })
		for _, i := range c.random.Perm(len(pods))[:min(3, len(pods))] {
			c.victims[string(pods[i].UID)] = true
			struck = client.IgnoreNotFound(remove(ctx, &pods[i])) == nil || struck
		}
		return struck, err
	}).Should(BeTrue())
}

func (c *chaos) faults(ctx context.Context) map[string]func() {
	return map[string]func(){
		"kill the manager": func() {
			Eventually(func() error { _, err := try("", "hack/cluster", "kill-manager"); return err }).Should(Succeed())
		},
		"restart the API server": func() { must("hack/cluster", "restart", "kube-apiserver") },
		"restart the kubelet":    func() { must("hack/cluster", "restart", "kubelet") },
		"evict pods":             func() { c.strike(ctx, evict) },
		"delete pods": func() {
			c.strike(ctx, func(ctx context.Context, p *corev1.Pod) error { return cluster.Delete(ctx, p) })
		},
		"refuse writes to the store": func() {
			defer must("hack/cluster", "store-readonly", "off")
			must("hack/cluster", "store-readonly", "on")
			// Its ruling needs a write, so the outage is sure to be noticed.
			c.strike(ctx, evict)
			c.awaitReason("r", v1alpha1.ReasonStoreUnavailable)
		},
	}
}

var _ = It("Chaos leaves every trial counted exactly once", Serial, Label("disruptive"), func(ctx SpecContext) {
	seed, _ := strconv.ParseUint(os.Getenv("CHAOS_SEED"), 10, 64)
	c := &chaos{space: newSpace(), random: rand.New(rand.NewPCG(seed, 0)), victims: map[string]bool{}}
	var manifests []string
	for i := range chaosTasks {
		manifests = append(manifests, task(fmt.Sprint("task-", i), doneTask))
	}
	c.apply(append(manifests, run("r", fmt.Sprintf(`
tasks: {selector: {}, count: %d}
trials: %d
parallelism: 8
retries: 10
timeout: 30s
agent: {script: 'echo began; sleep 1; [ $((EVAL_SEED %% 4)) = 0 ] || touch done'}`, chaosTasks, chaosTrials)))...)

	faults := c.faults(ctx)
	series := []string{"restart the API server", "restart the kubelet", "refuse writes to the store"}
	series = append(series, slices.Repeat([]string{"kill the manager", "kill the manager", "evict pods", "delete pods"}, 2)...)
	c.random.Shuffle(len(series), func(i, j int) { series[i], series[j] = series[j], series[i] })
	for i, name := range series {
		moment := int32(5 + 22*i + c.random.IntN(15))
		c.await("r", func(status *v1alpha1.EvalRunStatus) bool { return status.Trials.Passed+status.Trials.Failed >= moment })
		By(fmt.Sprintf("after %d trials: %s", moment, name), faults[name])
	}
	found := c.finished("r")
	Eventually(c.pods).Should(BeEmpty())

	By("checking each attempt")
	graded, recorded := map[int]bool{}, map[string]bool{}
	var passed, retried int32
	for _, r := range records(found) {
		recorded[r.PodUID] = true
		Expect(graded[r.Index]).To(BeFalse(), "trial %d ran again after it was graded", r.Index)
		if r.Outcome == record.Errored {
			retried++
			// Killing the kubelet fails the containers that it was starting just then.
			if r.Ending == record.StartFailed && strings.Contains(r.Message, "(StartError)") && r.Measured.AgentStarted.IsZero() {
				continue
			}
			Expect(r.Ending).To(Equal(record.Disrupted), r.Message)
			Expect(c.victims).To(HaveKey(r.PodUID), "our own outage cost an attempt: %s", r.Message)
			continue
		}
		graded[r.Index] = true
		Expect(r.Ending).To(Equal(record.Exited), r.Message)
		Expect(r.Outcome).To(Equal(map[bool]record.Outcome{true: record.Passed, false: record.Failed}[r.Seed%4 != 0]), "trial %d has the wrong outcome", r.Index)
		if r.Outcome == record.Passed {
			passed++
		}
	}
	const planned = chaosTasks * chaosTrials
	Expect(graded).To(HaveLen(planned))
	Expect(retried).To(BeNumerically(">", 0))
	Expect(found.Status.Trials).To(Equal(v1alpha1.TrialCounts{Planned: planned, Passed: passed, Failed: planned - passed, Retried: retried}))

	By("checking that no agent ran without a record")
	dir := strings.TrimSpace(must("hack/cluster", "store-path"))
	logs, err := filepath.Glob(filepath.Join(dir, "runs", found.Namespace, string(found.UID), "logs", "*", "*.0"))
	Expect(err).NotTo(HaveOccurred())
	Expect(len(logs)).To(BeNumerically(">=", planned))
	for _, log := range logs {
		Expect(recorded).To(HaveKey(strings.TrimSuffix(filepath.Base(log), ".0")))
		Expect(os.ReadFile(log)).To(BeEquivalentTo("began\n"))
	}

	By("recounting from the store")
	results, err := store.Open(ctx, "file://"+dir)
	Expect(err).NotTo(HaveOccurred())
	defer results.Close()
	p, err := results.Plan(ctx, found.Namespace, string(found.UID))
	Expect(err).NotTo(HaveOccurred())
	accounts, err := ledger.Load(ctx, results, p)
	Expect(err).NotTo(HaveOccurred())
	recount, err := json.Marshal(accounts.Tally.Summary(summary.Progress{Finished: true}))
	Expect(err).NotTo(HaveOccurred())
	Expect(json.Marshal(found.Status.Summary)).To(MatchJSON(recount))
	AddReportEntry("chaos", fmt.Sprintf("seed %d: %d trials, %d retried attempts", seed, planned, retried))
})
