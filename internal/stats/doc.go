// Package stats holds the mathematics of an eval: pass rates, their intervals and comparisons between them.
//
// The task is the unit of sampling throughout, because trials of one task are correlated. Intervals are 95% and tests
// are two-sided. A figure that cannot be computed comes with a false flag, never as NaN. docs/statistics.md describes
// each method.
package stats
