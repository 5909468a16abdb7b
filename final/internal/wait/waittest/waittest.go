// Package waittest has what the tests of the channels and the locks share.
package waittest

import (
	"sync"

	"github.com/edo/edo/final/future"
	"github.com/edo/edo/final/internal/task"
)

// Context returns a context with an unlimited budget, whose waker calls wake.
func Context(wake func()) *future.Context {
	return (*future.Context)(&task.ByHand(task.Services{}, wake).Public)
}

// BlockOn polls f on this goroutine, and sleeps until it is woken. Under the
// explorer, a lost wake-up is therefore a deadlock.
func BlockOn[T any](f future.Future[T]) T {
	var (
		mu    sync.Mutex
		cond  = sync.NewCond(&mu)
		woken bool
	)
	cx := Context(func() {
		mu.Lock()
		defer mu.Unlock()
		woken = true
		cond.Signal()
	})
	for {
		if v, ready := f.Poll(cx).Get(); ready {
			return v
		}
		mu.Lock()
		for !woken {
			cond.Wait()
		}
		woken = false
		mu.Unlock()
	}
}

// GiveUp polls f twice at most, and then drops it, as a timeout might.
func GiveUp[T any](f future.Future[T]) (v T, ready bool) {
	cx := Context(func() {})
	for range 2 {
		if v, ready = f.Poll(cx).Get(); ready {
			return v, true
		}
	}
	future.Drop(f)
	return v, false
}

// WaitFor polls f, calls satisfy, and polls f again. It panics unless f is pending
// the first time and ready the second.
func WaitFor[T any](cx *future.Context, f future.Future[T], satisfy func()) T {
	_, early := f.Poll(cx).Get()
	satisfy()
	v, ready := f.Poll(cx).Get()
	if early || !ready {
		panic("waittest: the future did not wait, or is still waiting")
	}
	return v
}
