package final

import (
	"context"
	"errors"
	"fmt"

	"github.com/edo/edo/final/internal/task"
)

var (
	// ErrCanceled is the result of a task that was aborted, or whose runtime closed
	// before it finished. It also matches context.Canceled.
	ErrCanceled = fmt.Errorf("edo: task was aborted or its runtime closed: %w", context.Canceled)

	// ErrNested is returned by a call that would block a worker, or wait for its own
	// caller to finish.
	ErrNested = errors.New("edo: cannot wait for a runtime from inside one")

	// ErrDeadlock is returned by [BlockOn] under Config.PausedClock, after three real
	// seconds in which no task could run, and there was no timer, no blocking job, no
	// open socket or pipe, and no wait in package bridge. BlockOn has then dropped its
	// future. The error lists the tasks, and where each waits.
	ErrDeadlock = errors.New("edo: every task is waiting, and there is no timer to jump to")

	// ErrEmptySet is the result of [JoinSet.Next] when no task is left.
	ErrEmptySet = errors.New("edo: the JoinSet is empty")

	// ErrGoexit is the Value of the [PanicError] of a task that called
	// runtime.Goexit, as t.Fatal does.
	ErrGoexit = task.ErrGoexit
)

// A PanicError is the result of a task that panicked.
type PanicError struct {
	Value any    // what was passed to panic
	Stack []byte // where, in the form of debug.Stack
}

// Error returns the value and the stack.
func (p *PanicError) Error() string { return (*task.Panic)(p).Error() }

// Unwrap returns Value, if that is an error.
func (p *PanicError) Unwrap() error {
	err, _ := p.Value.(error)
	return err
}
