package waker

import (
	"slices"

	future "github.com/edo/edo/chapters/01-future"
)

// This file lets the demos' replays look inside. No step uses it.
//
// In a replay one thread runs at a time. It may hold the lock of the executor or of
// a channel by mistake, so a look at those does not wait.

// State returns the name of the state that t is in.
func (t *Task) State() string {
	return map[uint32]string{idle: "idle", queued: "queued", running: "running", notified: "notified", done: "done"}[t.state.Load()]
}

// Queued returns the tasks in the run queue, from front to back.
func (e *Executor) Queued() []*Task {
	if e.mu.TryLock() {
		defer e.mu.Unlock()
	}
	return e.queue.All()
}

// PeekLocked reports whether the executor's lock is held.
func (e *Executor) PeekLocked() bool {
	if !e.mu.TryLock() {
		return true
	}
	e.mu.Unlock()
	return false
}

// Peek returns the waker in the slot, or nil, and leaves it there.
func (s *Slot) Peek() future.Waker {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.waker
}

// Peek returns the waker that the sleep will call, or nil.
func (f *SleepFuture) Peek() future.Waker {
	if f.alarm == nil || f.alarm.Sent() {
		return nil
	}
	return f.alarm.receiver.Peek()
}

// Peek returns the values in the channel, and the wakers that have been left with it.
func (c *Channel[T]) Peek() (values []T, receiver future.Waker, senders []future.Waker) {
	if c.mu.TryLock() {
		defer c.mu.Unlock()
	}
	return c.buffer.All(), c.receiver, slices.Clone(c.senders)
}

// PeekLocked reports whether the channel's lock is held.
func (c *Channel[T]) PeekLocked() bool {
	if !c.mu.TryLock() {
		return true
	}
	c.mu.Unlock()
	return false
}
