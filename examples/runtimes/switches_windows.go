package main

import "math"

// Windows does not count the two kinds apart.
func contextSwitches() (voluntary, involuntary float64) { return math.NaN(), math.NaN() }
