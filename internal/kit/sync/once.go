package sync

import (
	"sync"

	"github.com/edo/edo/internal/kit/atomic"
)

// A Once does one thing once. The zero value has not done it.
type Once struct {
	done atomic.Bool
	mu   Mutex
}

// Do calls f if it is the first Do. Every Do returns only after that call has returned.
func (o *Once) Do(f func()) {
	if o.done.Load() {
		return
	}
	o.mu.Lock()
	defer o.mu.Unlock()
	if !o.done.Load() {
		defer o.done.Store(true)
		f()
	}
}

// OnceFunc returns a function that calls f the first time only.
func OnceFunc(f func()) func() {
	// The standard one repeats f's panic for every caller. The kit's Once is called
	// first, so that no explored thread waits where the explorer cannot see.
	var once Once
	f = sync.OnceFunc(f)
	return func() {
		once.Do(f)
		f()
	}
}

// OnceValue is OnceFunc for an f with a result, which every call returns.
func OnceValue[T any](f func() T) func() T {
	var value T
	call := OnceFunc(func() { value = f() })
	return func() T {
		call()
		return value
	}
}

// OnceValues is OnceValue for an f with two results.
func OnceValues[A, B any](f func() (A, B)) func() (A, B) {
	var a A
	var b B
	call := OnceFunc(func() { a, b = f() })
	return func() (A, B) {
		call()
		return a, b
	}
}
