// Package coroutine has the stacks on which async bodies run. Making one costs more
// than most bodies do, so one that has finished a body waits for another.
package coroutine

import (
	"cmp"
	"errors"
	"iter"
	"runtime"

	"golang.org/x/sys/cpu"

	"github.com/edo/edo/final/internal/thread"
)

// maxSpares bounds the stacks that an idle worker holds on to.
const maxSpares = 32

var errWrongThread = errors.New("future: a started Async cannot move to or from a pinned worker (Config.PinWorkers)")

var errExited = errors.New("coroutine: exited")

// A Home is a locked thread. Package pin has the only kind.
//
// Go kills the process if a coroutine is resumed or stopped under any thread
// lock but the one it was made under. So every coroutine is made either in a
// Home, which it never leaves, or under no lock at all.
type Home interface {
	Keep()        // keeps the task that is being polled on this thread
	Do(fn func()) // calls fn on this thread: at once if the caller is there, or else soon
}

// A Body is what a coroutine runs.
type Body interface{ Run() }

// A Coroutine runs one body after another. A panic or a runtime.Goexit in a body
// ends it, and carries on in whoever called Resume or Drop.
type Coroutine struct {
	home    Home // nil if it was made under no lock
	body    Body // nil between bodies
	next    func() (struct{}, bool)
	stop    func()
	yield   func(struct{}) bool
	awaited any    // set from Suspend to Resumed
	visitor func() // set only during Visit
	dropped bool   // the body must unwind
	exited  bool   // see Exit
}

func (c *Coroutine) main(yield func(struct{}) bool) {
	c.yield = yield
	defer func() {
		if c.exited { // iter.Pull passes on a panic in place of a Goexit, and a panic can be stopped
			panic(cmp.Or(recover(), any(errExited)))
		}
	}()
	thread.AsTask(func() {
		for more := true; more; more = yield(struct{}{}) {
			c.body.Run()
			c.body, c.dropped = nil, false
		}
	})
}

// Belongs reports whether the worker that owns here, which may be nil, may resume c.
func (c *Coroutine) Belongs(here *Spares) bool {
	home := here.home()
	return home == nil && c.home == nil || home == c.home // a test for nil is faster
}

// MustBelong panics unless c belongs here.
func (c *Coroutine) MustBelong(here *Spares) {
	if !c.Belongs(here) {
		panic(errWrongThread)
	}
}

// Resume runs the body until it suspends or returns.
func (c *Coroutine) Resume() (returned bool) {
	if _, alive := c.next(); !alive {
		panic("future: Async polled after it panicked")
	}
	return c.body == nil
}

// Suspend is for the body, which must call Resumed next. It goes back to the caller of
// Resume. The two are apart so that this one is inlined: every function that is on the
// stack during a switch costs a wrongly predicted return.
func (c *Coroutine) Suspend(awaited any) {
	c.awaited = awaited
	c.yield(struct{}{})
}

// Resumed reports whether Suspend was followed by a Resume, and not a Drop.
func (c *Coroutine) Resumed() bool {
	for c.visitor != nil {
		c.visitor()
		c.yield(struct{}{})
	}
	c.awaited = nil
	return !c.dropped
}

// Visit calls fn on top of the suspended body's stack, and returns what the
// body gave to Suspend. The body does not run. If it is not suspended, Visit
// only returns nil.
func (c *Coroutine) Visit(fn func()) (awaited any) {
	if c.awaited != nil {
		c.visitor = fn
		c.next()
		c.visitor = nil
	}
	return c.awaited
}

// Drop has the suspended body unwind. A worker that is in a poll passes its
// spares, which get the coroutine. With nil, Drop may be called from any
// goroutine, under any thread lock.
func (c *Coroutine) Drop(here *Spares) {
	c.dropped = true
	switch {
	case here != nil && c.Belongs(here):
		c.unwindInto(here)
	case c.home == nil:
		thread.Unlocked(c.end)
	default:
		c.home.Do(c.end)
	}
}

func (c *Coroutine) unwindInto(spares *Spares) {
	defer c.absorbExit()
	if _, alive := c.next(); alive {
		spares.Put(c)
	}
}

func (c *Coroutine) end() {
	defer c.absorbExit()
	c.stop()
}

func (c *Coroutine) absorbExit() {
	if !c.exited {
		return
	}
	if p := recover(); p != any(errExited) {
		panic(p)
	}
}

// Exit is for a body that has been dropped. It runs the body's defers, which cannot stop
// it as they could a panic, and then Drop returns as usual.
func (c *Coroutine) Exit() {
	c.exited = true
	runtime.Goexit()
}

// Spares holds one worker's coroutines that have no body. A nil *Spares keeps none.
type Spares struct {
	Home  Home // nil unless the worker is pinned
	stack []*Coroutine

	_ cpu.CacheLinePad // or the next worker's spares would share the cache line
}

func (s *Spares) home() Home {
	if s == nil {
		return nil
	}
	return s.Home
}

// Get returns a coroutine that will run body when it is resumed.
func (s *Spares) Get(body Body) *Coroutine {
	home := s.home()
	if home != nil {
		home.Keep()
	}
	if s == nil || len(s.stack) == 0 {
		c := &Coroutine{home: home, body: body}
		c.next, c.stop = iter.Pull(c.main)
		return c
	}
	last := len(s.stack) - 1
	c := s.stack[last]
	s.stack[last], s.stack = nil, s.stack[:last]
	c.body = body
	return c
}

// Put takes a coroutine whose body has returned.
func (s *Spares) Put(c *Coroutine) {
	if s == nil || len(s.stack) == maxSpares {
		c.stop()
	} else {
		s.stack = append(s.stack, c)
	}
}

// Close ends the spares, which the collector never would.
func (s *Spares) Close() {
	for _, c := range s.stack {
		c.Drop(nil)
	}
	s.stack = nil
}
