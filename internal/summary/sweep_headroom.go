package summary

import (
	"cmp"
	"fmt"
	"reflect"
	"slices"

	"cleanroom.dev/cleanroom/api/v1alpha1"
	"cleanroom.dev/cleanroom/internal/stats"
)

// headroom walks down from the most generous setting and stops at the first headroom that is not shown to be within
// the margin. Testing in a fixed order needs no correction, and cannot pick a low headroom that was merely lucky.
func (s sweep) headroom() *v1alpha1.HeadroomFinding {
	reference, candidates := s.mostGenerous(), s.tighterHeadrooms()
	if len(candidates) == 0 {
		return nil
	}
	margin := reference.plan.NoiseMargin
	f := &v1alpha1.HeadroomFinding{Result: v1alpha1.HeadroomCannotTell, Margin: margin}
	within := fmt.Sprintf("within %g of %s", margin, reference.Name)
	var found, stopped string
	for _, v := range candidates {
		headroom := *v.Infra.Headroom
		c, ok := sides{v, reference, s.tasks}.test()
		loss := judgedDifference(c, ok && c.Tasks >= stats.MinTasks)
		if loss != nil && loss.Low >= -margin {
			f.Result, f.Smallest = v1alpha1.HeadroomFound, &headroom
			found = fmt.Sprintf("headroom %g scores %s", headroom, within)
			continue
		}
		stopped = fmt.Sprintf("the data cannot tell whether headroom %g scores %s; add tasks or widen noiseMargin", headroom, within)
		if loss != nil && loss.High < -margin {
			stopped = fmt.Sprintf("headroom %g does not score %s", headroom, within)
			if f.Smallest == nil {
				f.Result = v1alpha1.HeadroomNoneEnough
			}
		}
		break
	}
	f.Message = joinPresent("; ", found, stopped)
	return f
}

// tighterHeadrooms returns the settings that differ from the most generous in headroom alone, largest first.
func (s sweep) tighterHeadrooms() []*variantTally {
	otherFactors := func(v *variantTally) v1alpha1.InfraFactors {
		factors := v.Infra
		factors.Headroom, factors.Unlimited = nil, nil
		return factors
	}
	reference := s.mostGenerous()
	candidates := slices.DeleteFunc(slices.Clone(s.settings), func(v *variantTally) bool {
		return v.Infra.Headroom == nil || v.infra.generosity == reference.infra.generosity ||
			!reflect.DeepEqual(otherFactors(v), otherFactors(reference))
	})
	slices.SortStableFunc(candidates, func(a, b *variantTally) int { return cmp.Compare(*b.Infra.Headroom, *a.Infra.Headroom) })
	return slices.CompactFunc(candidates, func(a, b *variantTally) bool { return *a.Infra.Headroom == *b.Infra.Headroom })
}
