package stats

// Trajectory sets the tools that an agent called beside those of a reference solution.
type Trajectory struct {
	Reference, Calls []string
}

// InOrder reports whether every reference call was made in order, with any others in between.
func (t Trajectory) InOrder() bool {
	next := 0
	for _, call := range t.Calls {
		if next < len(t.Reference) && call == t.Reference[next] {
			next++
		}
	}
	return next == len(t.Reference)
}

// Precision returns the share of the calls that the reference asks for, unless there were none.
func (t Trajectory) Precision() (float64, bool) { return t.matchedShareOf(t.Calls) }

// Recall returns the share of the reference that was called, unless it is empty.
func (t Trajectory) Recall() (float64, bool) { return t.matchedShareOf(t.Reference) }

// matchedShareOf matches each reference call once, so that repeating a right call earns nothing.
func (t Trajectory) matchedShareOf(all []string) (float64, bool) {
	if len(all) == 0 {
		return 0, false
	}
	wanted := map[string]int{}
	for _, call := range t.Reference {
		wanted[call]++
	}
	matched := 0
	for _, call := range t.Calls {
		if wanted[call] > 0 {
			wanted[call]--
			matched++
		}
	}
	return float64(matched) / float64(len(all)), true
}
