// Package final is Edo's complete async runtime.
//
// [New] starts a runtime. [BlockOn] runs a future on it from ordinary Go, and
// [Spawn] starts further tasks, which a few workers poll in turn. Package future
// says how futures are written, and what it means to drop one.
//
// A task must not block its worker: give such work to [SpawnBlocking].
package final

import (
	"context"
	"errors"
	"fmt"

	"github.com/edo/edo/final/future"
	"github.com/edo/edo/final/internal/scheduler"
	"github.com/edo/edo/final/internal/task"
	"github.com/edo/edo/final/internal/thread"
)

type seal = task.Seal //nolint:unused // see Runtime

// A Runtime runs tasks. It is the [future.Scope] for calls made outside them, and
// may be used from any goroutine.
type Runtime struct {
	seal      //nolint:unused // its method makes a Runtime a Scope
	scheduler *scheduler.Scheduler
}

// New starts a runtime, which the caller must close. The error for a bad Config
// names the field.
func New(config Config) (*Runtime, error) {
	if err := config.check(); err != nil {
		return nil, err
	}
	s, err := scheduler.New(config.options())
	if err != nil {
		return nil, fmt.Errorf("edo: %w", err)
	}
	rt := &Runtime{scheduler: s}
	task.Bind(rt, s.Outside())
	return rt, nil
}

// BlockOn runs f as a task, and blocks until it has finished. Several goroutines
// may call it at once.
//
// The error is a *[PanicError] if f panicked, [ErrCanceled] if the runtime closed
// first, and on a paused clock perhaps [ErrDeadlock]. Inside a task, of any runtime,
// BlockOn drops f and returns [ErrNested]: await f instead.
func BlockOn[T any](rt *Runtime, f future.Future[T]) (T, error) {
	if thread.InTask() {
		future.Drop(f)
		var zero T
		return zero, fmt.Errorf("%w: BlockOn was called in a task; use Await", ErrNested)
	}
	h := &JoinHandle[T]{future: f}
	deadlock := rt.scheduler.BlockOn(&h.task, h.root())
	r := h.take()
	if deadlock != nil && errors.Is(r.Err, ErrCanceled) {
		r.Err = fmt.Errorf("%w\n%v", ErrDeadlock, deadlock)
	}
	return r.Value, r.Err
}

// Close is [Runtime.Shutdown] with no time limit.
func (rt *Runtime) Close() error { return rt.Shutdown(context.Background()) }

// Shutdown stops the runtime. Tasks are dropped, not finished: their defers run,
// and their handles report [ErrCanceled]. So do those of queued blocking jobs, and
// of anything spawned later. Sockets and pipes that are still open are closed, and
// the children of package process are killed.
//
// It waits for polls and blocking jobs that are in progress, since nothing can
// interrupt them. If ctx ends first it returns ctx's error, and the shutdown
// continues in the background. It may be called again.
//
// Inside a task or a blocking job, of any runtime, it does nothing and returns
// [ErrNested].
func (rt *Runtime) Shutdown(ctx context.Context) error {
	if thread.InTask() || thread.InJob() {
		return fmt.Errorf("%w: Close or Shutdown was called in a task or a blocking job", ErrNested)
	}
	stopped := rt.scheduler.Shutdown()
	select {
	case <-stopped:
	case <-ctx.Done():
	}
	select {
	case <-stopped: // if both have happened, report success
		return nil
	default:
		return ctx.Err()
	}
}
