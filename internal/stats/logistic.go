package stats

import "math"

// curve is a logistic curve whose log odds at the pivot are the intercept.
type curve struct {
	pivot, intercept, slope float64
}

func (c curve) logOdds(length float64) float64 { return c.intercept + c.slope*(length-c.pivot) }

// score returns the penalised log-likelihood, with each task as one observation.
func (c curve) score(points []point) float64 {
	sum := -slopePenalty * square(c.slope) / 2
	for _, p := range points {
		odds := c.logOdds(p.length)
		sum += p.rate*odds - max(odds, 0) - math.Log1p(math.Exp(-math.Abs(odds)))
	}
	return sum
}

// fit maximises the score by Newton's method, halving any step that overshoots.
func (c curve) fit(points []point, freeIntercept bool) curve {
	const maxSteps, converged = 50, 1e-7
	score := c.score(points)
	for range maxSteps {
		toIntercept, toSlope := c.newtonStep(points, freeIntercept)
		for {
			if size := math.Hypot(toIntercept, toSlope); size < converged || math.IsNaN(size) || math.IsInf(size, 0) {
				return c
			}
			next := curve{c.pivot, c.intercept + toIntercept, c.slope + toSlope}
			if nextScore := next.score(points); nextScore > score {
				c, score = next, nextScore
				break
			}
			toIntercept, toSlope = toIntercept/2, toSlope/2
		}
	}
	return c
}

func (c curve) newtonStep(points []point, freeIntercept bool) (toIntercept, toSlope float64) {
	var byIntercept, weight, weightX float64
	bySlope, weightXX := -slopePenalty*c.slope, slopePenalty
	for _, p := range points {
		fitted, x := logistic(c.logOdds(p.length)), p.length-c.pivot
		w := fitted * (1 - fitted)
		byIntercept += p.rate - fitted
		bySlope += (p.rate - fitted) * x
		weight, weightX, weightXX = weight+w, weightX+w*x, weightXX+w*x*x
	}
	if !freeIntercept {
		return 0, bySlope / weightXX
	}
	determinant := weight*weightXX - weightX*weightX
	return (weightXX*byIntercept - weightX*bySlope) / determinant, (weight*bySlope - weightX*byIntercept) / determinant
}

func logistic(logOdds float64) float64 { return 1 / (1 + math.Exp(-logOdds)) }
