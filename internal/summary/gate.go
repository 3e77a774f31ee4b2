package summary

import (
	"fmt"
	"math/big"
	"strconv"

	"cleanroom.dev/cleanroom/api/v1alpha1"
)

// namedVariants is how many variants a verdict's message names.
const namedVariants = 4

// Verdict judges a finished run. Errored and skipped trials could have gone either way, so a verdict stands only if
// it holds both ways. The gate may be nil.
func (t *Tally) Verdict(gate *v1alpha1.Gate) (v1alpha1.Verdict, string) {
	if gate == nil || gate.MinPassRate == nil {
		return t.verdictWithoutGate()
	}
	judged := t.variants
	if len(gate.Variants) > 0 {
		judged = nil
		for _, name := range gate.Variants {
			v := t.variant(name)
			if v == nil {
				return v1alpha1.VerdictInconclusive, fmt.Sprintf("the gate names the variant %q, which the run does not have", name)
			}
			judged = append(judged, v)
		}
	}
	// The float nearest to 0.8 lies above 8/10. The shortest decimal that gives that float is what the user wrote.
	written := strconv.FormatFloat(*gate.MinPassRate, 'g', -1, 64)
	minimum, ok := new(big.Rat).SetString(written)
	if !ok {
		return v1alpha1.VerdictInconclusive, "minPassRate is " + written + ", which is not a rate"
	}
	var ungraded, below, undecided, met []string
	for _, v := range judged {
		meets := func(passed int32) bool { return big.NewRat(int64(passed), int64(v.planned())).Cmp(minimum) >= 0 }
		switch {
		case v.graded() == 0:
			ungraded = append(ungraded, v.describeCounts())
		case meets(v.passed):
			met = append(met, v.describeCounts())
		case meets(v.planned() - v.failed):
			undecided = append(undecided, v.describeCounts())
		default:
			below = append(below, v.describeCounts())
		}
	}
	switch {
	case len(ungraded) > 0:
		return v1alpha1.VerdictInconclusive, "nothing was graded for a variant that the gate judges: " + someOf(ungraded, namedVariants)
	case len(below) > 0:
		return v1alpha1.VerdictFailed, "below minPassRate " + written + ": " + someOf(below, namedVariants)
	case len(undecided) > 0:
		return v1alpha1.VerdictInconclusive, "minPassRate " + written + " depends on trials without a grade: " + someOf(undecided, namedVariants)
	}
	return v1alpha1.VerdictPassed, "minPassRate " + written + " is met: " + someOf(met, namedVariants)
}

func (t *Tally) verdictWithoutGate() (v1alpha1.Verdict, string) {
	var complete, incomplete []string
	for _, v := range t.variants {
		if v.graded() > 0 && v.graded() == v.planned() {
			complete = append(complete, v.describeCounts())
		} else {
			incomplete = append(incomplete, v.describeCounts())
		}
	}
	if len(incomplete) > 0 {
		return v1alpha1.VerdictInconclusive, "not measured in full: " + someOf(incomplete, namedVariants)
	}
	return v1alpha1.VerdictPassed, "measured in full, with no gate: " + someOf(complete, namedVariants)
}

func (v *variantTally) describeCounts() string {
	c := v.counts(0, true)
	text := fmt.Sprintf("%s passed %d of %d", v.Name, c.Passed, c.Planned)
	if v.graded() == 0 {
		text = v.Name + " has no score"
	}
	if v.graded() < c.Planned {
		text += fmt.Sprintf(" (%d errored, %d skipped)", c.Errored, c.Skipped)
	}
	return text
}
