// Package sums is a small chapter for the author tool's tests.
package sums

// Abs returns the size of n.
//
//edo:step 1.1
func Abs(n int) int {
	if n < 0 {
		return -n
	}
	return n
}

// Distance returns how far apart a and b are.
//
//edo:step 1.2
func Distance(a, b int) int {
	return Abs(a - b)
}
