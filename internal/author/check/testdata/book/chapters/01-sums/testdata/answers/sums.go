package sums

//edo:wrong 1.1 unchanged "never negative"
func Abs(n int) int { return n }

//edo:right 1.1 with-math
func Abs(n int) int { return int(math.Abs(float64(n))) }

//edo:wrong 1.2 signed "order does not matter"
func Distance(a, b int) int { return a - b }
