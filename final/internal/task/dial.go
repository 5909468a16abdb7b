package task

// A dial decides which future of a race is polled first. A loop makes a new race
// each turn, so the races cannot remember whose turn it is: their task does.
//
// Each race moves the dial one stride. Most positions mean "the first future",
// and the last few are shared among the others. A plain count would not do: in
// a loop with two races, every 128th is always the same one. But the size is
// prime, so each race of a loop meets every position. The stride is one that
// spreads those meetings evenly: the test says how evenly.
type dial uint16

const (
	dialSize   = 65521
	dialStride = 50817
	dialOthers = 512
)

// FirstInRace returns the index at which a new race of n futures begins to poll.
func (cx *Context) FirstInRace(n int) int {
	d := &cx.dial
	if cx.Task != nil {
		d = &cx.Task.dial
	}
	*d = dial((int(*d) + dialStride) % dialSize)
	if past := int(*d) - (dialSize - dialOthers); past >= 0 {
		return 1 + past*(n-1)/dialOthers
	}
	return 0
}
