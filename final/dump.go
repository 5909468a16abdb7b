package final

import "github.com/edo/edo/final/dump"

// Dump says where each waiting task is: its chain of awaits, with files and lines.
// It needs no recorder, costs nothing until it is called, and polls no future. It is
// safe from any goroutine at any time, also in a task and during a shutdown.
//
// It waits at most a second for a worker to return from a task, and then reports that
// worker as blocked. In a task, it takes one busy worker to be the caller's own.
func (rt *Runtime) Dump() dump.Snapshot { return rt.scheduler.Dump() }

// Awaiting implements [dump.Parent].
func (b *body[T]) Awaiting() (string, []any) { return "", []any{b.future} }
