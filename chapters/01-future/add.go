package future

import "time"

// An AddFuture is a sum that is not ready until some time has passed. It
// represents any slow answer, such as a reply from the network.
type AddFuture struct {
	a, b    int
	delay   time.Duration
	readyAt time.Time // zero until the first poll
}

// Add returns a future of a + b that takes delay to finish.
func Add(a, b int, delay time.Duration) *AddFuture {
	return &AddFuture{a: a, b: b, delay: delay}
}

// Poll sets the ready time on its first call, to f.delay after that call. At or
// after the ready time, it returns Ready with a + b and wakes nobody. Before
// the ready time, Poll wakes cx's waker at once, to ask for another poll, and
// returns Pending. It never waits.
//
//edo:step 1.3
func (f *AddFuture) Poll(cx *Context) Poll[int] {
	now := time.Now()
	if f.readyAt.IsZero() {
		f.readyAt = now.Add(f.delay)
	}
	if now.Before(f.readyAt) {
		cx.Waker().Wake()
		return Pending[int]()
	}
	return Ready(f.a + f.b)
}
