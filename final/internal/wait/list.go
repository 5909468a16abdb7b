// Package wait holds what the channels and locks are made of: a queue of waiting
// futures, permits that are handed to them in order, and tickets for what they hold.
//
// Nothing here has a lock. Each value is guarded by the mutex of the channel or
// lock that it belongs to, so an operation needs only that one.
package wait

import (
	"github.com/edo/edo/final/future"
	"github.com/edo/edo/final/internal/observe"
	"github.com/edo/edo/final/internal/task"
)

// A Waiter is a future's place in a [List]. It is a field of the future, so
// waiting allocates nothing, and the future must not be copied once it has waited.
//
// A list's mutex guards its waiters too. Nobody else keeps a pointer to one after
// unlocking: its future may finish at once, and the memory be used for the next.
type Waiter[S any] struct {
	State S

	waker      future.Waker // zero unless it is queued
	prev, next *Waiter[S]
}

func (w *Waiter[S]) queued() bool { return w.waker != future.Waker{} }

// A List is a queue of waiters, oldest first. The zero List is empty.
type List[S any] struct{ head, tail *Waiter[S] }

// Front returns the oldest waiter, or nil.
func (l *List[S]) Front() *Waiter[S] { return l.head }

// Wait queues w, unless it has a place already, and keeps the latest waker.
func (l *List[S]) Wait(cx *future.Context, w *Waiter[S]) {
	queued := w.queued()
	if w.waker = cx.Waker(); queued {
		return
	}
	w.prev = l.tail
	if l.tail == nil {
		l.head = w
	} else {
		l.tail.next = w
	}
	l.tail = w
}

// Remove takes w out of the queue, if it is there.
func (l *List[S]) Remove(w *Waiter[S]) {
	if !w.queued() {
		return
	}
	if w.prev == nil {
		l.head = w.next
	} else {
		w.prev.next = w.next
	}
	if w.next == nil {
		l.tail = w.prev
	} else {
		w.next.prev = w.prev
	}
	w.waker, w.prev, w.next = future.Waker{}, nil, nil
}

// WakeFront moves the oldest waiter, which must exist, to woken.
func (l *List[S]) WakeFront(woken *Wakers) {
	woken.Add(l.head.waker)
	l.Remove(l.head)
}

// WakeAll moves every waiter to woken.
func (l *List[S]) WakeAll(woken *Wakers) {
	for l.head != nil {
		l.WakeFront(woken)
	}
}

// Finished is the panic of a future that is polled once too often.
const Finished = "future " + task.PolledLate

// A Cause is what a channel or a lock can tell [Pending] that it waits on.
type Cause = observe.Waits

const (
	OnReceive = observe.OnReceive
	OnSend    = observe.OnSend
	OnLock    = observe.OnLock
	OnNotify  = observe.OnNotify
)

// Pending is the answer of a future that has charged the budget and must wait
// after all.
func Pending[T any](cx *future.Context, on Cause) future.Poll[T] {
	Note(cx, on)
	return future.Pending[T]()
}

// Note is Pending without the answer. Every wait on a channel or a lock ends here.
func Note(cx *future.Context, on Cause) { task.Of(cx).Wait(on) }
