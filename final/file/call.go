package file

import (
	"github.com/edo/edo/final"
	"github.com/edo/edo/final/channel"
	"github.com/edo/edo/final/future"
	"github.com/edo/edo/final/internal/clock"
	"github.com/edo/edo/final/internal/task"
)

// A call is a job that may wait for ever. It has a goroutine of its own, so it does not
// fill the pool, and closing the runtime does not wait for it.
type call[T any] struct {
	result *channel.OneshotReceiver[T]
	ended  chan struct{} // is closed after the result is sent

	// A paused clock stands still while the pool is busy. So that it does for a call as
	// well, a job of the pool waits whenever a task does: see Look.
	post    clock.Post
	runtime future.Scope
	waker   future.Waker
	left    chan struct{} // closing it ends that job; nil if there is none
}

// newCall returns a call, and the function that does its job.
func newCall[T any](job func() T) (c *call[T], run func()) {
	sender, receiver := channel.Oneshot[T]()
	c = &call[T]{result: receiver, ended: make(chan struct{})}
	return c, func() {
		_ = sender.Send(nil, job()) // it drops a result that nobody wants
		close(c.ended)
	}
}

func (c *call[T]) Poll(cx *future.Context) future.Poll[future.Result[T]] {
	c.post.Leave()
	p := c.result.Poll(cx)
	if _, ready := p.Get(); !ready && c.left == nil {
		in := task.Of(cx)
		c.runtime, c.waker = (*future.Context)(&in.Outside.Public), cx.Waker()
		c.post.Take(in.Clock, c)
	}
	return p
}

// Look implements clock.Lookout.
func (c *call[T]) Look() (woke bool) {
	left := make(chan struct{})
	c.left = left
	final.SpawnBlocking(c.runtime, func() (none struct{}) {
		select {
		case <-c.ended:
		case <-left:
		}
		return none
	}).Drop()
	c.waker.Wake() // or the clock would jump this once
	return true
}

// leave says that no task is waiting now. One may poll c again.
func (c *call[T]) leave() {
	c.post.Leave()
	if c.left != nil {
		close(c.left)
		c.left = nil
	}
}

func (c *call[T]) Drop() {
	c.leave()
	c.result.Drop()
}
