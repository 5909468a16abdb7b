package sched

import (
	"fmt"
	"iter"
	"runtime"
)

// A Thread is one of a run's goroutines.
type Thread struct {
	ID     int
	Name   string
	Daemon bool // it may still be parked when the scenario ends

	run     *Run
	body    func()
	co      *coroutine // nil before the thread starts and after it ends
	done    bool
	barrier Barrier // what its next operation waits for, if anything
	alarm   *alarm
	behind  Set  // the threads that get a turn before its next one
	site    Site // where it last came to a barrier, if the run keeps a Story
}

// Go adds a thread, which can move from the next point on.
func (r *Run) Go(name string, body func()) *Thread {
	t := &Thread{ID: len(r.Threads), Name: name, run: r, body: body}
	if t.ID == maxThreads {
		r.Fail(Misuse, fmt.Sprintf("started more than %d threads, which is more than can be explored", maxThreads))
	}
	if !r.over {
		r.Threads = append(r.Threads, t)
	}
	return t
}

// Done reports whether the thread has returned.
func (t *Thread) Done() bool { return t.done }

// Parked reports whether the thread is blocked on something other than a lock.
func (t *Thread) Parked() bool { return !t.done && !t.able() && !t.wantsLock() }

func (t *Thread) wantsLock() bool {
	lock, ok := t.barrier.(Contended)
	return ok && lock.Contended()
}

// In reports whether t belongs to r. A nil thread belongs to no run.
func (t *Thread) In(r *Run) bool { return t != nil && t.run == r }

func (t *Thread) able() bool { return !t.done && (t.barrier == nil || t.barrier.Open()) }

func (t *Thread) resume() {
	if t.co == nil {
		t.co = t.run.pool.get()
		t.co.thread = t
	}
	t.co.next()
	if t.done {
		t.run.pool.idle = append(t.run.pool.idle, t.co)
		t.co = nil
	}
}

// suspend gives up the turn. The caller may be a coroutine of the explored
// code's own: yield parks whichever goroutine calls it.
func (t *Thread) suspend() {
	if t.run.over || !t.co.yield(struct{}{}) {
		runtime.Goexit() // not a panic, which explored code might recover
	}
}

// unwind ends a suspended thread, running its defers.
func (t *Thread) unwind() {
	if t.co == nil {
		return
	}
	// The thread's Goexit also ends the caller of stop, so a spare goroutine makes
	// that call.
	unwound := make(chan struct{})
	go func() {
		defer close(unwound)
		t.co.stop()
	}()
	<-unwound
}

func (t *Thread) main() {
	defer func() {
		switch cause := recover(); {
		case t.done || t.run.over:
		case cause != nil:
			t.run.Fail(Panic, fmt.Sprint(cause))
		default:
			t.run.Fail(Misuse, "called runtime.Goexit, as t.Fatal does; a scenario fails with s.Failf")
		}
	}()
	t.body()
	t.done = true
}

// A Pool keeps coroutines, and the stacks that they have grown, from one run
// to the next. The zero Pool is ready.
type Pool struct{ idle []*coroutine }

type coroutine struct {
	thread *Thread
	next   func() (struct{}, bool)
	stop   func()
	yield  func(struct{}) bool
}

func (p *Pool) get() *coroutine {
	if last := len(p.idle) - 1; last >= 0 {
		co := p.idle[last]
		p.idle = p.idle[:last]
		return co
	}
	co := new(coroutine)
	co.next, co.stop = iter.Pull(func(yield func(struct{}) bool) {
		co.yield = yield
		for more := true; more; more = yield(struct{}{}) {
			co.thread.main()
		}
	})
	return co
}

// Close ends the pool's coroutines.
func (p *Pool) Close() {
	for _, co := range p.idle {
		co.stop()
	}
	p.idle = nil
}
