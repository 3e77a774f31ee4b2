package summary

import (
	"cmp"
	"slices"

	"cleanroom.dev/cleanroom/api/v1alpha1"
	"cleanroom.dev/cleanroom/internal/stats"
)

// sensitiveTasks asks for more than a gap between settings, which any flaky task shows by chance.
func (s sweep) sensitiveTasks() []v1alpha1.SensitiveTask {
	var sensitive []v1alpha1.SensitiveTask
	for task := range s.tightest().cells {
		graded := slices.DeleteFunc(slices.Clone(s.settings), func(v *variantTally) bool { return v.cells[task].graded == 0 })
		if len(graded) < 2 {
			continue
		}
		// Among equal rates, the tightest setting stays first and the most generous last.
		slices.SortStableFunc(graded, func(a, b *variantTally) int {
			return cmp.Compare(a.cells[task].count().Rate(), b.cells[task].count().Rate())
		})
		lowest, highest := graded[0], graded[len(graded)-1]
		low, high := &lowest.cells[task], &highest.cells[task]
		extremes := stats.Pair{A: low.count(), B: high.count()}
		hitMoreLimits := low.limitHits().Rate() > high.limitHits().Rate()
		if extremes.Difference() > 0 && (hitMoreLimits || stats.ExtremesDiffer(extremes, len(graded))) {
			sensitive = append(sensitive, v1alpha1.SensitiveTask{
				Task: lowest.plan.Tasks[task].Name, Lowest: lowest.settingRate(task), Highest: highest.settingRate(task),
			})
		}
	}
	slices.SortStableFunc(sensitive, func(a, b v1alpha1.SensitiveTask) int {
		return cmp.Compare(b.Highest.PassRate-b.Lowest.PassRate, a.Highest.PassRate-a.Lowest.PassRate)
	})
	return sensitive
}

func (v *variantTally) settingRate(task int) v1alpha1.SettingRate {
	c := &v.cells[task]
	return v1alpha1.SettingRate{Variant: v.Name, PassRate: c.count().Rate(), LimitEndings: c.limited}
}
