package wait

import (
	"context"

	"github.com/edo/edo/final/future"
	"github.com/edo/edo/final/internal/clock"
	"github.com/edo/edo/final/internal/task"
)

// ForContext returns a future that is ready when ctx ends, with ctx.Err().
func ForContext(ctx context.Context) future.Future[error] { return &ended{ctx: ctx} }

// ForToken is ForContext for a token's context. Unless that has a deadline, the wait
// may be part of a deadlock: a test's own context ends only with the test.
func ForToken(ctx context.Context) future.Future[error] {
	_, willEnd := ctx.Deadline()
	return &ended{ctx: ctx, post: clock.Post{Impatient: !willEnd}}
}

type ended struct {
	ctx   context.Context
	waker future.Waker
	stop  func() bool // withdraws the wake that is arranged for waker
	post  clock.Post
}

func (e *ended) Poll(cx *future.Context) future.Poll[error] {
	if !cx.Charge() {
		return future.Pending[error]()
	}
	if err := e.ctx.Err(); err != nil {
		e.Drop()
		return future.Ready(err)
	}
	if e.stop == nil || e.waker != cx.Waker() {
		e.Drop()
		c := task.Of(cx).Clock
		e.waker = cx.Waker()
		e.stop = context.AfterFunc(e.ctx, c.BetweenLooks(e.waker.Wake))
		e.post.Take(c, e)
	}
	cx.Refund()
	return future.Pending[error]()
}

// Look implements clock.Lookout.
func (e *ended) Look() (woke bool) {
	if woke = e.ctx.Err() != nil; woke {
		e.waker.Wake()
	}
	return woke
}

func (e *ended) Drop() {
	e.post.Leave()
	if e.stop != nil {
		e.stop()
		e.stop = nil
	}
}
