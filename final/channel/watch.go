package channel

import (
	"sync"

	"github.com/edo/edo/final/future"
	"github.com/edo/edo/final/internal/wait"
)

// A Watch holds one value, and tells its watchers when the value is replaced. A slow
// watcher skips to the latest. The zero Watch holds T's zero value.
type Watch[T any] struct {
	mu      sync.Mutex
	value   T
	version uint64 // counts calls of Set
	closed  bool
	waiting wait.List[struct{}]
}

// NewWatch returns a watch that holds v.
func NewWatch[T any](v T) *Watch[T] { return &Watch[T]{value: v} }

// Get returns the latest value.
func (w *Watch[T]) Get() T {
	w.mu.Lock()
	defer w.mu.Unlock()
	return w.value
}

// Set replaces the value, which counts as a change even if the two are equal. It
// never waits, and fails only with [ErrClosed]. The scope s may be nil.
func (w *Watch[T]) Set(s future.Scope, v T) error {
	var woken wait.Wakers
	w.mu.Lock()
	defer woken.UnlockAndWake(&w.mu, s)
	if w.closed {
		return ErrClosed
	}
	w.value = v
	w.version++
	w.waiting.WakeAll(&woken)
	return nil
}

// Close says that the value will not change again. Closing again does nothing.
func (w *Watch[T]) Close() {
	var woken wait.Wakers
	w.mu.Lock()
	w.closed = true
	w.waiting.WakeAll(&woken)
	woken.UnlockAndWake(&w.mu, nil)
}

// Subscribe returns a watcher that has seen the present value. To miss nothing,
// subscribe first and then call [Watcher.Get].
func (w *Watch[T]) Subscribe() *Watcher[T] {
	w.mu.Lock()
	defer w.mu.Unlock()
	return &Watcher[T]{watch: w, seen: w.version}
}

// A Watcher remembers which value of a [Watch] its reader saw last. It holds
// nothing, and needs no closing.
type Watcher[T any] struct {
	watch *Watch[T]
	seen  uint64 // guarded by watch.mu
}

// Get returns the latest value, which then counts as seen.
func (r *Watcher[T]) Get() T {
	r.watch.mu.Lock()
	defer r.watch.mu.Unlock()
	r.seen = r.watch.version
	return r.watch.value
}

// Changed returns a future for the latest value. It waits until there is one that
// this watcher has not seen. It fails with [ErrClosed] if the watch is closed and
// its last value has been seen.
//
// Dropping it misses no change.
func (r *Watcher[T]) Changed() *Changed[T] { return &Changed[T]{watcher: r} }

// A Changed is the future that [Watcher.Changed] returns.
type Changed[T any] struct {
	watcher *Watcher[T] // nil once ready or dropped
	waiter  wait.Waiter[struct{}]
}

// Poll implements [future.Future].
func (f *Changed[T]) Poll(cx *future.Context) future.Poll[future.Result[T]] {
	r := f.watcher
	if r == nil {
		panic(finished)
	}
	if !cx.Charge() {
		return future.Pending[future.Result[T]]()
	}
	var result future.Result[T]
	w := r.watch
	w.mu.Lock()
	defer w.mu.Unlock()
	switch { // whatever makes a case true also empties the list
	case r.seen != w.version:
		r.seen, result.Value = w.version, w.value
	case w.closed:
		result.Err = ErrClosed
	default:
		w.waiting.Wait(cx, &f.waiter)
		return wait.Pending[future.Result[T]](cx, wait.OnReceive)
	}
	f.watcher = nil
	return future.Ready(result)
}

// Drop stops waiting.
func (f *Changed[T]) Drop() {
	if r := take(&f.watcher); r != nil {
		r.watch.mu.Lock()
		defer r.watch.mu.Unlock()
		r.watch.waiting.Remove(&f.waiter)
	}
}
