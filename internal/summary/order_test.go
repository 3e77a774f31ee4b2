package summary

import (
	"encoding/json"
	"testing"
	"time"

	"pgregory.net/rapid"

	"cleanroom.dev/cleanroom/api/v1alpha1"
	"cleanroom.dev/cleanroom/internal/plan"
	"cleanroom.dev/cleanroom/internal/record"
)

func drawRecord(t *rapid.T, p *plan.Plan, at plan.Trial) *record.Record {
	r := newRecord(p, at, rapid.SampledFrom([]byte("PPFTOE")).Draw(t, "result"))
	name, amount := rapid.StringN(0, 2, -1), rapid.Float64Range(0, 1e6)
	r.Scores = rapid.MapOfN(name, rapid.Float64(), 0, 4).Draw(t, "scores")
	r.Labels = rapid.MapOfN(name, name, 0, 4).Draw(t, "labels")
	r.Usage = &record.Usage{CostUSD: new(amount.Draw(t, "cost")), InputTokens: new(rapid.Int64().Draw(t, "tokens"))}
	r.Measured.AgentSeconds, r.Measured.CPUSeconds = amount.Draw(t, "seconds"), amount.Draw(t, "cpu")
	r.Infra.Node, r.Infra.InstanceType = name.Draw(t, "node"), name.Draw(t, "type")
	r.Infra.Limits["cpu"] = rapid.SampledFrom([]string{"100m", "1", "2"}).Draw(t, "admitted")
	r.Finished = r.Finished.Add(time.Duration(rapid.Int32().Draw(t, "finished")))
	if len(r.Assertions) > 0 {
		r.Assertions = append(r.Assertions, record.Assertion{Grader: "check", Weight: amount.Draw(t, "weight")})
	}
	return r
}

func TestOrderOfArrivalIsIrrelevant(t *testing.T) {
	p := newPlan(t, 7, "{trials: 3, matrix: {headroom: [1, 2]}}", func(i int, task *v1alpha1.EvalTask) { task.Spec.HumanMinutes = float64(i + 1) })
	baseline, schema := play(p, always('P')), statusSchema(t)
	rapid.Check(t, func(t *rapid.T) {
		var records []*record.Record
		for i := range p.Size() - rapid.IntRange(0, p.Size()).Draw(t, "skipped") {
			records = append(records, drawRecord(t, p, p.Trial(i)))
		}
		summarise := func(records []*record.Record) string {
			tally := NewTally(p)
			for _, r := range records {
				tally.Add(r)
			}
			s := tally.Summary(Progress{Finished: true, Baseline: baseline})
			for _, v := range s.Variants {
				if v.PassRate != nil && (v.WorstCase > v.PassRate.Value || v.PassRate.Value > v.BestCase) {
					t.Fatalf("the pass rate is outside its worst and best case: %+v", v.Rates)
				}
			}
			data, err := json.Marshal(s)
			if err != nil {
				t.Fatal(err)
			}
			return string(data)
		}
		inOrder, shuffled := summarise(records), summarise(rapid.Permutation(records).Draw(t, "order"))
		if inOrder != shuffled {
			t.Fatalf("%s\n%s", inOrder, shuffled)
		}
		if err := schema.check([]byte(inOrder)); err != nil {
			t.Fatal(err)
		}
	})
}
