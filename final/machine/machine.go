// Package machine is called by the code that `edo compile` writes. It is not
// for use by hand: see docs/compiler.md.
//
// Each thing here does for a state machine what package future does for a body on
// a coroutine, and that is its specification.
package machine

import (
	"github.com/edo/edo/final/future"
	"github.com/edo/edo/final/internal/task"
	"github.com/edo/edo/final/internal/thread"
)

// Version1 is named by every generated file, so that a file which this package
// does not support fails to build.
//
// Besides this package, version 1 relies on the leaf futures that docs/compiler.md
// lists. Their constructors return the only pointer to a new value, which may be
// copied until its first poll, and overwritten once it is ready.
const Version1 = true

// A State says at which await a machine is. The zero State has not started.
type State uint32

const (
	unstarted State = iota
	elsewhere       // between two awaits, or finished

	// FirstAwait is the State of a machine's first await. The others follow it.
	FirstAwait
)

// Start begins the first poll.
func (s *State) Start() {
	if s.Leave() != unstarted {
		panic("future: Async " + task.PolledLate)
	}
}

// Leave notes that the machine is at no await, and returns where it was.
func (s *State) Leave() (was State) {
	was, *s = *s, elsewhere
	return was
}

// EndedSince reports whether the poll or drop that found the machine at was has ended
// it. One that is called from inside another has not.
func (s *State) EndedSince(was State) bool { return *s == elsewhere && was != elsewhere }

// An Outcome says why a body that has deferred calls stopped running.
type Outcome uint8

const (
	Returned  Outcome = iota // or panicked: either way, its deferred calls are due
	Suspended                // at an await
)

type seal = task.Seal //nolint:unused // embedded for its method, which package task calls

// A Scope stands in for a body's *future.Co where that is used as a [future.Scope].
type Scope struct{ seal } //nolint:unused // likewise

// Enter makes s refer to the worker that is polling.
func (s *Scope) Enter(cx *future.Context) { task.Bind(s, task.Of(cx)) }

// Exit makes s refer only to the runtime, as it must between polls and in a drop.
func (s *Scope) Exit() { task.Bind(s, task.Of(s).Outside) }

// Drop drops a machine in which no deferred call can recover. The function drops what it
// awaits, and makes those calls.
func Drop(s *State, cleanUp func()) {
	if *s < FirstAwait {
		s.Leave()
		return
	}
	if p := dropCaught(cleanUp); p != nil && p != any(task.ErrDropped) {
		panic(p) // not in a deferred call: see Relay
	}
}

func dropCaught(drop func()) (panicked any) {
	defer func() { panicked = task.CaughtInDrop(recover()) }()
	thread.AsTask(drop)
	return nil
}

// Unwind drops any other machine, by running its deferred calls under a panic.
// If one recovers, the body has a result, which nobody wants.
func Unwind[T any](s *State, unwind func(panicked any), result *T) {
	Drop(s, func() {
		unwind(task.ErrDropped)
		task.DropValue(*result)
	})
}

// Callable returns f or, if that is nil, a function that panics as f would. A
// machine defers under a second panic, and there a nil func() faults inside Go's
// runtime, which can then lose track of the first and end the process.
func Callable(f func()) func() {
	if f == nil {
		return func() { f() }
	}
	return f
}

// Defers holds the deferred calls of a body that defers in a loop. Each element
// defers one call and then calls rest. So the call is made by a real defer
// statement, which is the only way that a recover in it can work.
type Defers []func(rest func())

// Run calls last, and then the deferred calls, newest first. It leaves d empty.
func (d *Defers) Run(last func()) {
	calls := *d
	*d = nil
	var rest func()
	rest = func() {
		if len(calls) == 0 {
			last()
			return
		}
		oldest := calls[0]
		calls = calls[1:]
		oldest(rest)
	}
	rest()
}
