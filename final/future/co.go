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
	seal // the poll's context; between polls, one that names no worker

	coroutine *coroutine.Coroutine // set from the first poll until the body ends
	handle    task.Body            // see root
	live      bool                 // from the first poll to the last
	dropped   bool
	refusals  uint8 // awaits after a recover from the drop
}

// maxRefusals ends a loop that recovers from every panic, which would never see its drop.
const maxRefusals = 100

// start finds a coroutine, which will run body when it is first resumed.
func (co *Co) start(in *task.Context, body coroutine.Body) {
	co.coroutine, co.live = in.Spares.Get(body), true
}

// bottom is deferred at the bottom of the coroutine's stack. iter.Pull passes a panic
// or a Goexit on to the poller, but not the stack trace, so that is saved here.
func (co *Co) bottom(returned *bool) {
	if *returned {
		return
	}
	if co.dropped {
		co.coroutine = nil // it may get another body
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
}

// resume runs the body until it suspends or ends.
func (co *Co) resume(in *task.Context) {
	outer, failed := co.enter(in), true
	defer func() {
		co.leave(in, outer)
		if failed {
			in.Unwinding().AddAwaits()
		}
	}()
	if co.coroutine.Resume() {
		co.retire(in)
	}
	failed = false
}

// enter makes co the innermost Co that is running, and returns the one before it.
func (co *Co) enter(in *task.Context) (outer *task.Seal) {
	co.coroutine.MustBelong(in.Spares) // first, or the body would unwind in the wrong runtime
	outer, in.Coroutine = in.Coroutine, &co.seal
	task.Bind(co, in)
	return outer
}

func (co *Co) leave(in *task.Context, outer *task.Seal) {
	in.Coroutine = outer
	task.Bind(co, in.Outside)
}

func (co *Co) retire(in *task.Context) {
	in.Spares.Put(co.coroutine)
	co.coroutine = nil
}

// drop unwinds the body, which is suspended. The context is that of the caller's poll, or nil.
func (co *Co) drop(in *task.Context) {
	defer func() {
		if recovered := recover(); recovered != nil {
			p := task.NewPanic(recovered)
			p.AddAwaits()
			panic(p)
		}
	}()
	var here *coroutine.Spares
	if in != nil {
		here = in.Spares
	}
	co.coroutine.Drop(here)
}

// suspend returns to the poller. Only a dump looks at awaited. If Await called Suspend
// itself, Go would not inline it in packages that do not import coroutine.
func (co *Co) suspend(awaited any) { co.coroutine.Suspend(awaited) }

// polling returns the context of the poll that is running the body, or nil.
func (co *Co) polling() *Context { return (*Context)(task.Polling(&co.seal)) }

// refuse panics, for an await that has no poll.
func (co *Co) refuse() {
	switch in := task.Of(co); {
	case co.dropped:
		co.goOnUnwinding()
	case in == nil || in == in.Outside:
		panic("future: Await on a Co whose body is not running")
	default: // it would suspend past the futures in between
		panic("future: Await with the Co of an enclosing body; use the inner body's own")
	}
}

func (co *Co) goOnUnwinding() {
	if co.coroutine != nil && !task.Panicking() {
		if co.refusals = min(co.refusals, maxRefusals) + 1; co.refusals > maxRefusals {
			co.coroutine.Exit()
		}
	}
	panic(ErrDropped)
}
