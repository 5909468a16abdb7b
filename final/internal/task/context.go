package task

import (
	"errors"
	"math"

	"golang.org/x/sys/cpu"

	"github.com/edo/edo/final/internal/clock"
	"github.com/edo/edo/final/internal/coroutine"
	"github.com/edo/edo/final/internal/observe"
	"github.com/edo/edo/final/internal/wake"
)

// Unlimited is a budget that never runs out.
const Unlimited = math.MaxInt

var errNoReactor = errors.New("this runtime has no I/O driver (Config.DisableIO)")

// A Spawner starts new tasks. The from parameter is the caller's context.
type Spawner interface {
	Spawn(t *Task, body Body, from *Context)
	SpawnBlocking(t *Task, body Body, from *Context)
}

// Services are what a runtime offers to its futures. Each is nil if it is missing.
type Services struct {
	Spawner Spawner
	Clock   *clock.Clock
	Reactor *ioDriver // a *reactor.Reactor
}

// A Context is what a future.Context, a future.Co or a final.Runtime stands for.
// It carries all that Tokio keeps in thread-local variables. Each worker has one
// and uses it for every poll.
type Context struct {
	wake.Context
	Services

	Task      *Task             // the task that is being polled, if there is one
	Public    Public            // the future.Context that stands for this Context
	Span      *observe.Frame    // the innermost trace.Span that is being polled
	Coroutine *Seal             // that of the innermost *future.Co that is running, if any
	Spares    *coroutine.Spares // nil unless the context is a worker's

	// Outside names the same runtime, but no worker and no task. It never changes,
	// so any goroutine may use it at any time.
	Outside *Context

	unwinding *Panic // see Caught
	dial      dial   // for polls with no Task

	_ cpu.CacheLinePad // or the next worker's context would share the cache line
}

// NewOutside returns the Outside context of a runtime that has these services.
// With no services, it names no runtime.
func NewOutside(services Services) *Context {
	cx := &Context{Services: services}
	cx.Outside = cx
	if services != (Services{}) {
		cx.Runtime = cx.Base()
	}
	Bind(&cx.Public, cx)
	return cx
}

// Inside returns a new context in which to poll on the same runtime as cx.
func (cx *Context) Inside() *Context {
	in := &Context{Services: cx.Services, Outside: cx.Outside}
	in.Budget, in.Runtime = Unlimited, cx.Runtime
	Bind(&in.Public, in)
	return in
}

// ByHand returns a context for polling with no task. Its waker calls woken.
func ByHand(services Services, woken func()) *Context {
	cx := NewOutside(services).Inside()
	cx.Waker = wake.NewRelay(func(*wake.Context) { woken() })
	return cx
}

// Base returns the part of cx that wakers and drivers take, or nil if cx is nil.
func (cx *Context) Base() *wake.Context {
	if cx == nil {
		return nil
	}
	return &cx.Context
}

// IO returns the reactor, or an error if there is none.
func (cx *Context) IO() (*ioDriver, error) {
	if cx.Reactor == nil {
		return nil, errNoReactor
	}
	return cx.Reactor, nil
}
