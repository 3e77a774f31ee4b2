package summary

import (
	"testing"

	. "github.com/onsi/gomega"

	"cleanroom.dev/cleanroom/api/v1alpha1"
)

func TestGate(t *testing.T) {
	const passed, failed, inconclusive = v1alpha1.VerdictPassed, v1alpha1.VerdictFailed, v1alpha1.VerdictInconclusive
	atLeast := func(rate float64, variants ...string) *v1alpha1.Gate {
		return &v1alpha1.Gate{MinPassRate: &rate, Variants: variants}
	}
	two := func(a, b string) *Tally {
		return play(newPlan(t, len(a), "variants: [{name: a}, {name: b}]"), byVariant(a, b))
	}
	for _, c := range []struct {
		name    string
		tally   *Tally
		gate    *v1alpha1.Gate
		want    v1alpha1.Verdict
		message string
	}{
		{"8 of 10", playTasks(t, "PPPPPPPPFF"), atLeast(0.8), passed, "default passed 8 of 10"},
		{"a mean of 0.7, 0.8 and 0.9", playTasks(t, "PPPPPPPFFF", "PPPPPPPPFF", "PPPPPPPPPF"), atLeast(0.8), passed, "24 of 30"},
		{"a hair short", playTasks(t, "PPPPPPPPFF"), atLeast(0.8000000000000002), failed, "below minPassRate"},
		{"errors that cannot matter", playTasks(t, "PPPPE"), atLeast(0.8), passed, "1 errored"},
		{"errors that could matter", playTasks(t, "PPPEE"), atLeast(0.8), inconclusive, "2 errored"},
		{"skipped trials that could matter", playTasks(t, "PPPF-"), atLeast(0.8), inconclusive, "1 skipped"},
		{"errors that cannot save it", playTasks(t, "FFEEE"), atLeast(0.8), failed, "0 of 5"},
		{"nothing graded against 0", playTasks(t, "EE"), atLeast(0), inconclusive, "has no score"},
		{"one variant fails", two("PP", "PF"), atLeast(1), failed, "b passed 1 of 2"},
		{"only the named one is judged", two("PP", "EE"), atLeast(1, "a"), passed, "a passed"},
		{"one fails and one has no grade", two("FF", "EE"), atLeast(1), inconclusive, "b has no score"},
		{"an unknown variant", two("PP", "PP"), atLeast(1, "c"), inconclusive, `"c"`},
		{"no gate, all failed", playTasks(t, "FF"), nil, passed, "measured in full"},
		{"no gate, one error", playTasks(t, "PE"), nil, inconclusive, "not measured in full"},
		{"no gate, one skipped", playTasks(t, "P-"), nil, inconclusive, "1 skipped"},
	} {
		t.Run(c.name, func(t *testing.T) {
			verdict, message := c.tally.Verdict(c.gate)
			g := NewWithT(t)
			g.Expect(verdict).To(Equal(c.want))
			g.Expect(message).To(ContainSubstring(c.message))
		})
	}
}
