package bridge

import (
	"context"

	"github.com/edo/edo/final/future"
	"github.com/edo/edo/final/internal/clock"
	"github.com/edo/edo/final/internal/task"
)

// Done returns a future that is ready when ctx ends, with ctx.Err(). Dropping it
// stops watching ctx.
//
// To end a task with a context, select on Done, or from outside call
// context.AfterFunc(ctx, handle.Abort).
func Done(ctx context.Context) future.Future[error] { return &done{ctx: ctx} }

type done struct {
	ctx   context.Context
	waker future.Waker
	stop  func() bool // withdraws the wake that is arranged for waker
	post  clock.Post
}

func (d *done) Poll(cx *future.Context) future.Poll[error] {
	if !cx.Charge() {
		return future.Pending[error]()
	}
	if err := d.ctx.Err(); err != nil {
		d.Drop()
		return future.Ready(err)
	}
	if d.stop == nil || d.waker != cx.Waker() {
		d.Drop()
		c := task.Of(cx).Clock
		d.waker = cx.Waker()
		d.stop = context.AfterFunc(d.ctx, c.BetweenLooks(d.waker.Wake))
		d.post.Take(c, d)
	}
	cx.Refund()
	return future.Pending[error]()
}

// Look implements clock.Lookout.
func (d *done) Look() (woke bool) {
	if woke = d.ctx.Err() != nil; woke {
		d.waker.Wake()
	}
	return woke
}

func (d *done) Drop() {
	d.post.Leave()
	if d.stop != nil {
		d.stop()
		d.stop = nil
	}
}
