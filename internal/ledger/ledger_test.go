package ledger

import (
	"flag"
	"fmt"
	"maps"
	"os"
	"slices"
	"testing"
	"time"

	. "github.com/onsi/gomega"
	"pgregory.net/rapid"

	"cleanroom.dev/cleanroom/internal/plan"
	"cleanroom.dev/cleanroom/internal/pod"
	"cleanroom.dev/cleanroom/internal/record"
	"cleanroom.dev/cleanroom/internal/summary"
)

func TestMain(m *testing.M) {
	_ = flag.Set("rapid.seed", "1")
	os.Exit(m.Run())
}

// Whatever the endings, their order, repeats and restarts, each trial settles once,
// within its retries, and the count equals one made afresh from the records.
func TestEveryTrialSettlesExactlyOnce(t *testing.T) {
	endings := []record.Ending{record.Exited, record.Killed, record.GraderError, record.Disrupted, record.StartFailed, record.Withdrawn}
	rapid.Check(t, func(t *rapid.T) {
		g := NewWithT(t)
		p := &plan.Plan{Trials: rapid.IntRange(1, 4).Draw(t, "trials"), Retries: rapid.IntRange(0, 2).Draw(t, "retries"), Variants: []plan.Variant{{Name: "a"}, {Name: "b"}}}
		for i := range rapid.IntRange(1, 3).Draw(t, "tasks") {
			p.Tasks = append(p.Tasks, plan.Task{Name: fmt.Sprint("task", i)})
		}
		var stored []*record.Record
		recount := func() *Ledger {
			fresh := New(p)
			for _, r := range slices.SortedStableFunc(slices.Values(stored), func(a, b *record.Record) int { return a.Index - b.Index }) {
				fresh.Add(r)
			}
			return fresh
		}
		l, live, faults, over := New(p), map[int]record.ID{}, map[int]int{}, map[int]bool{}
		for l.Open() > 0 {
			for len(live) < 3 {
				id, more := l.Next(func(index int) bool { _, has := live[index]; return has })
				if !more {
					break
				}
				g.Expect(over[id.Index]).To(BeFalse(), "a settled trial is handed out again")
				live[id.Index] = id
			}
			g.Expect(live).NotTo(BeEmpty(), "an open trial is never handed out")
			id := live[rapid.SampledFrom(slices.Sorted(maps.Keys(live))).Draw(t, "next")]
			delete(live, id.Index)
			result := record.Result{Ending: rapid.SampledFrom(endings).Draw(t, "ending"), Assertions: []record.Assertion{{Required: true, Passed: true}}}
			if result.Ending.IsRetried() {
				faults[id.Index]++
			}
			over[id.Index] = faults[id.Index] > p.Retries || (!result.Ending.IsRetried() && result.Ending != record.Withdrawn)
			layout, err := pod.NewLayout(p, id.Index)
			g.Expect(err).NotTo(HaveOccurred())
			stored = append(stored, layout.Record(id, result, nil, nil, time.Unix(0, 0)))
			l.Add(stored[len(stored)-1])
			l.Add(rapid.SampledFrom(stored).Draw(t, "repeat"))
			if rapid.IntRange(0, 9).Draw(t, "restart") == 9 {
				l = recount()
			}
		}
		g.Expect(over).To(And(HaveLen(p.Size()), HaveEach(true)))
		progress := summary.Progress{Running: []int{0, 0}}
		counts := l.Tally.Summary(progress).Trials
		g.Expect(counts.Passed + counts.Failed + counts.Errored).To(BeEquivalentTo(p.Size()))
		g.Expect(l.Tally.Summary(progress)).To(Equal(recount().Tally.Summary(progress)))
	})
}
