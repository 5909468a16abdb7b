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

// Poll is Ready with a + b from the moment when f.delay has passed since the
// first poll, and then it wakes nobody. Until then it is Pending, and cx's waker
// has been woken by the time it returns. It never waits, and polls in between do
// not change when the sum is ready.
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
