// Package thread deals with two places where Go's threads and goroutines show
// through: escaping a thread lock, and telling whether the caller is one of the
// runtime's own goroutines.
package thread

import "runtime"

// Unlocked calls fn on a goroutine that is locked to no thread, and waits. A
// panic or a runtime.Goexit in fn carries on in the caller.
func Unlocked(fn func()) {
	var (
		returned bool
		panicked any
	)
	done := make(chan struct{})
	go func() {
		defer close(done)
		defer func() { panicked = recover() }()
		fn()
		returned = true
	}()
	<-done
	if panicked != nil {
		panic(panicked)
	}
	if !returned {
		runtime.Goexit()
	}
}
