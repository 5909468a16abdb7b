package future

// A Waker is how a future asks to be polled again. Wake may be called from any
// goroutine, at any time, any number of times. Wakers can be compared with ==.
type Waker interface {
	Wake()
}

// A Context is what the caller of Poll hands to the future. It is valid only for
// that one poll: a future may keep the waker, but never the Context.
type Context struct {
	waker  Waker
	values *value // empty until chapter 6
}

// NewContext returns a new Context that carries w.
//
//edo:step 1.2
func NewContext(w Waker) *Context {
	return &Context{waker: w}
}

// Waker returns the waker that cx carries, without waking it.
//
//edo:step 1.2
func (cx *Context) Waker() Waker {
	return cx.waker
}
