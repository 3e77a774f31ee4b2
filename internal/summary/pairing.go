package summary

import (
	"cmp"
	"math"
	"slices"

	"cleanroom.dev/cleanroom/api/v1alpha1"
	"cleanroom.dev/cleanroom/internal/plan"
	"cleanroom.dev/cleanroom/internal/stats"
)

// pairing matches the tasks of two plans that have equal digests.
type pairing struct {
	shared []sharedTask
	// unshared holds the counts of the rest.
	unshared v1alpha1.ComparedTasks
}

// sharedTask indexes one task in each plan.
type sharedTask struct {
	variant, against int
}

// pairTasks matches by name where it can, and then by content alone, so that a renamed task still pairs.
func pairTasks(variant, against *plan.Plan) pairing {
	var p pairing
	unmatched := make(map[string]int, len(against.Tasks))
	for j := range against.Tasks {
		unmatched[against.Tasks[j].Name] = j
	}
	match := func(i, j int) {
		p.shared = append(p.shared, sharedTask{i, j})
		delete(unmatched, against.Tasks[j].Name)
	}
	var rest []int
	for i := range variant.Tasks {
		if j, ok := unmatched[variant.Tasks[i].Name]; ok && against.Tasks[j].Digest == variant.Tasks[i].Digest {
			match(i, j)
		} else {
			rest = append(rest, i)
		}
	}
	byDigest := map[string][]int{}
	for j := range against.Tasks {
		if _, ok := unmatched[against.Tasks[j].Name]; ok {
			byDigest[against.Tasks[j].Digest] = append(byDigest[against.Tasks[j].Digest], j)
		}
	}
	var unsharedNames []string
	for _, i := range rest {
		task := &variant.Tasks[i]
		if same := byDigest[task.Digest]; len(same) > 0 {
			match(i, same[0])
			byDigest[task.Digest] = same[1:]
		} else {
			unsharedNames = append(unsharedNames, task.Name)
		}
	}
	for _, name := range unsharedNames {
		if _, ok := unmatched[name]; ok {
			p.unshared.Changed++
		}
	}
	p.unshared.OnlyInVariant = int32(len(unsharedNames)) - p.unshared.Changed
	p.unshared.OnlyInAgainst = int32(len(unmatched)) - p.unshared.Changed
	return p
}

// sides is two variants, of one run or of two, whose difference is variant minus against.
type sides struct {
	variant, against *variantTally
	pairing
}

func (s sides) pairs() []stats.Pair {
	pairs := make([]stats.Pair, len(s.shared))
	for i, task := range s.shared {
		pairs[i] = stats.Pair{A: s.against.cells[task.against].count(), B: s.variant.cells[task.variant].count()}
	}
	return pairs
}

func (s sides) comparedTasks(omitted *v1alpha1.Omitted) v1alpha1.ComparedTasks {
	type move struct {
		task string
		by   float64
	}
	tasks := s.unshared
	var moves []move
	for i, pair := range s.pairs() {
		if pair.A.Trials == 0 || pair.B.Trials == 0 {
			tasks.Ungraded++
			continue
		}
		tasks.Paired++
		if by := pair.Difference(); by != 0 {
			moves = append(moves, move{s.variant.plan.Tasks[s.shared[i].variant].Name, by})
		}
	}
	slices.SortStableFunc(moves, func(a, b move) int { return cmp.Compare(math.Abs(b.by), math.Abs(a.by)) })
	var improved, regressed []string
	for _, m := range moves {
		if m.by > 0 {
			improved = append(improved, m.task)
		} else {
			regressed = append(regressed, m.task)
		}
	}
	tasks.Improved, tasks.ImprovedNames = int32(len(improved)), keep(improved, maxTaskNames, omitted, "improvedNames")
	tasks.Regressed, tasks.RegressedNames = int32(len(regressed)), keep(regressed, maxTaskNames, omitted, "regressedNames")
	return tasks
}
