package future

import (
	"github.com/edo/edo/final/internal/coroutine"
	"github.com/edo/edo/final/internal/task"
)

// ErrDropped is the panic that unwinds an async body which has been dropped. A body
// that recovers can compare with it, to tell a cancel from a crash.
var ErrDropped = task.ErrDropped

// A Co is an async body's handle on its own execution: [Await] needs it to
// suspend. It is valid until the body returns, and must not be used from another
// goroutine or another body.
type Co struct {
	seal          // the poll's context; between polls, one that names no worker
	cx   *Context // nil between polls

	coroutine *coroutine.Coroutine // set from the first poll to the last
	dropped   bool
	refusals  uint8 // awaits after a recover from the drop
}

// maxRefusals ends a loop that recovers from every panic, which would never see its drop.
const maxRefusals = 100

// start finds a coroutine, which will run body when it is first resumed.
func (co *Co) start(cx *Context, body coroutine.Body) {
	co.coroutine = task.Of(cx).Spares.Get(body)
}

// run is the bottom of the coroutine's stack. iter.Pull passes a panic or a
// Goexit on to the poller, but not the stack trace, so that is saved here.
func (co *Co) run(body func(*Co)) {
	returned := false
	defer func() {
		if returned {
			return
		}
		switch p := recover(); {
		case p == any(ErrDropped) && co.dropped:
		case p != nil && co.dropped:
			panic(task.NewPanic(p)) // there is no poll, so the panic carries its own stack
		case p != nil:
			_ = task.Of(co).Caught(p)
			panic(p)
		case !co.dropped:
			_ = task.Of(co).Caught(nil)
		}
	}()
	body(co)
	returned = true
}

// resume runs the body until it suspends or finishes.
func (co *Co) resume(cx *Context) (finished bool) {
	in := task.Of(cx)
	co.coroutine.MustBelong(in.Spares) // first, or the body would unwind in the wrong runtime
	outer := in.Coroutine
	co.cx, in.Coroutine = cx, &co.seal
	task.Bind(co, in)
	failed := true
	defer func() {
		co.cx, in.Coroutine = nil, outer
		task.Bind(co, in.Outside)
		if failed {
			in.Unwinding().AddAwaits()
		}
	}()
	if finished, failed = co.coroutine.Resume(), false; finished {
		in.Spares.Put(co.coroutine)
		co.coroutine = nil
	}
	return finished
}

// drop unwinds the body, which is suspended.
func (co *Co) drop() {
	defer func() {
		if recovered := recover(); recovered != nil {
			p := task.NewPanic(recovered)
			p.AddAwaits()
			panic(p)
		}
	}()
	co.coroutine.Drop()
}

// suspend returns to the poller, and comes back with the next poll. Only a dump
// looks at awaited.
func (co *Co) suspend(awaited any) {
	if resumed := co.coroutine.Suspend(awaited); !resumed {
		co.dropped = true
		panic(ErrDropped)
	}
}

func (co *Co) mustBeRunning() {
	if co.dropped {
		co.goOnUnwinding()
	}
	if co.cx == nil {
		panic("future: Await on a Co whose body is not running")
	}
	if task.Of(co).Coroutine != &co.seal { // it would suspend past the futures in between
		panic("future: Await with the Co of an enclosing body; use the inner body's own")
	}
}

func (co *Co) goOnUnwinding() {
	if !task.Panicking() {
		if co.refusals = min(co.refusals, maxRefusals) + 1; co.refusals > maxRefusals {
			co.coroutine.Exit()
		}
	}
	panic(ErrDropped)
}
