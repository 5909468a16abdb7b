// Package report is what the benchmark and the case study share: it sums up
// repeated runs, draws them as bars, and puts the result in a page.
package report

import "slices"

// A Spread sums up several runs of one measurement.
type Spread struct{ Low, Median, High float64 }

// Range returns the spread from the least value to the greatest.
func Range(values []float64) Spread { return trimmed(values, 0) }

// MiddleHalf returns the spread without the least and the greatest quarter of the values.
func MiddleHalf(values []float64) Spread { return trimmed(values, len(values)/4) }

// trimmed leaves out n values at each end. There must be at least one value.
func trimmed(values []float64, n int) Spread {
	sorted, last := slices.Sorted(slices.Values(values)), len(values)-1
	return Spread{sorted[n], (sorted[last/2] + sorted[(last+1)/2]) / 2, sorted[last-n]}
}

// Below reports whether all of s is less than all of other. If neither of two
// spreads is below the other, the runs do not tell them apart.
func (s Spread) Below(other Spread) bool { return s.High < other.Low }
