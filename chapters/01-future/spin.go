package future

// NoWaker is the waker for a caller that will poll again whether it is asked
// to or not.
type NoWaker struct{}

// Wake does nothing.
func (NoWaker) Wake() {}

// Spin returns f's value as soon as there is one. It never pauses, and never
// waits for a wake: every poll gets a Context that carries a NoWaker.
//
//edo:step 1.4
func Spin[T any](f Future[T]) T {
	cx := NewContext(NoWaker{})
	for {
		if v, ready := f.Poll(cx).Get(); ready {
			return v
		}
	}
}
