package future

// Go has no thread-local variables, so whatever a runtime wants a future to
// know travels in the Context: the worker in chapter 6, the budget in chapter 7.

// A Key names one value of type T that a Context may carry.
type Key[T any] struct {
	_ byte // gives each Key an address of its own
}

// value is one link in a Context's list. Only its Key knows its type.
type value struct {
	key, held any
	next      *value
}

// With returns a Context like cx that also carries v under k.
func (k *Key[T]) With(cx *Context, v T) *Context {
	return &Context{waker: cx.waker, values: &value{key: k, held: v, next: cx.values}}
}

// From returns the value that cx carries under k. A nil cx carries nothing.
func (k *Key[T]) From(cx *Context) (v T, ok bool) {
	if cx == nil {
		return v, false
	}
	for link := cx.values; link != nil; link = link.next {
		if link.key == any(k) {
			v, ok = link.held.(T)
			break
		}
	}
	return v, ok
}

// WithWaker returns a Context that carries w, and the same values as cx.
func (cx *Context) WithWaker(w Waker) *Context {
	return &Context{waker: w, values: cx.values}
}

// Wake is w.Wake() for code that is inside a poll: it also tells the waker
// where the wake came from, which chapter 6 uses. Outside a poll, cx
// may be nil.
func (cx *Context) Wake(w Waker) {
	if near, ok := w.(interface{ WakeFrom(*Context) }); ok {
		near.WakeFrom(cx)
		return
	}
	w.Wake()
}
