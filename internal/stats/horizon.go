package stats

import (
	"cmp"
	"errors"
	"math"
	"slices"
)

// Reasons why a suite has no time horizon.
var (
	ErrTooFewLengths = errors.New("it needs six graded tasks with at least two different lengths")
	ErrNoDecline     = errors.New("the pass rate does not fall as tasks get longer")
	ErrAboveLongest  = errors.New("the pass rate is above 50% even on the longest tasks")
	ErrBelowShortest = errors.New("the pass rate is below 50% even on the shortest tasks")
)

const (
	// slopePenalty is a ridge that keeps the fit finite when all short tasks pass and all long ones fail.
	slopePenalty = 0.01
	// searchDoublings is how far beyond the tasks' lengths a bound is sought before it counts as open.
	searchDoublings = 10
)

// TimedTask is a task's result beside the minutes that it takes a person.
type TimedTask struct {
	Count
	Minutes float64
}

// Horizon is the task length, in minutes, at which the fitted pass rate is 50%.
type Horizon struct {
	Minutes float64
	// Low and High bound the interval. Either is 0 when the data leave that side open.
	Low, High float64
}

// TimeHorizon fits a logistic curve to the tasks' rates against log length. Its interval is from the profile
// likelihood, which stays honest under separation, where Wald and bootstrap intervals do not. It never extrapolates.
func TimeHorizon(tasks []TimedTask) (Horizon, error) {
	points, sample := horizonPoints(tasks)
	if len(points) < MinTasks || points[0].length == points[len(points)-1].length {
		return Horizon{}, ErrTooFewLengths
	}
	shortest, longest := points[0].length, points[len(points)-1].length
	best := curve{pivot: (shortest + longest) / 2}.fit(points, true)
	switch {
	case sample.rate == 1 || min(best.logOdds(shortest), best.logOdds(longest)) > tolerance:
		return Horizon{}, ErrAboveLongest
	case sample.rate == 0 || max(best.logOdds(shortest), best.logOdds(longest)) < -tolerance:
		return Horizon{}, ErrBelowShortest
	case best.slope > -tolerance:
		return Horizon{}, ErrNoDecline
	}
	crossing := best.pivot - best.intercept/best.slope

	residuals, singleTrial := 0.0, 0.0
	for _, p := range points {
		fitted := logistic(best.logOdds(p.length))
		residuals += square(p.rate - fitted)
		singleTrial += fitted * (1 - fitted)
	}
	residuals *= float64(len(points)) / float64(len(points)-2)
	cutoff := best.score(points) - dispersion(residuals, singleTrial, sample.meanInverseTrials())*square(zAlpha)/2
	plausible := func(length float64) bool {
		through := curve{pivot: length}.fit(points, false)
		through.slope = min(through.slope, 0)
		return through.score(points) >= cutoff
	}
	bound := func(limit float64) float64 {
		if plausible(limit) {
			return 0
		}
		return math.Exp2(boundary(crossing, limit, plausible))
	}
	return Horizon{
		Minutes: math.Exp2(crossing),
		Low:     bound(shortest - searchDoublings),
		High:    bound(longest + searchDoublings),
	}, nil
}

// point is a task's rate at the base-2 logarithm of its minutes.
type point struct {
	length, rate float64
}

func horizonPoints(tasks []TimedTask) ([]point, Sample) {
	const longestMinutes = 1e100 // keeps every bound finite
	var points []point
	var counts []Count
	for _, t := range tasks {
		if t.Trials > 0 && t.Minutes > 0 && t.Minutes < longestMinutes {
			points, counts = append(points, point{math.Log2(t.Minutes), t.Rate()}), append(counts, t.Count)
		}
	}
	slices.SortFunc(points, func(a, b point) int {
		return cmp.Or(cmp.Compare(a.length, b.length), cmp.Compare(a.rate, b.rate))
	})
	return points, NewSample(counts)
}
