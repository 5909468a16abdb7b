package task

import (
	"errors"
	"fmt"
	"runtime"
	"runtime/debug"
	"sync"
)

// ErrGoexit is the Value of the Panic that stands for a runtime.Goexit.
var ErrGoexit = errors.New("runtime.Goexit was called")

// A Panic is a recovered panic, with the stack on which it began.
type Panic struct {
	Value any
	Stack []byte
}

func (p *Panic) Error() string {
	return fmt.Sprintf("edo: task panicked: %v\n\n%s", p.Value, p.Stack)
}

// NewPanic describes what recover returned to a deferred call whose function
// did not return. It must be called from there, before the stack is unwound.
func NewPanic(recovered any) *Panic {
	if p, ok := recovered.(*Panic); ok {
		return p
	}
	if recovered == nil {
		recovered = ErrGoexit
	}
	return &Panic{Value: recovered, Stack: debug.Stack()}
}

// contain calls fn, and then failed if fn did not return.
func contain(fn func(), failed func(*Panic)) {
	returned := false
	defer func() {
		if !returned {
			failed(NewPanic(recover()))
		}
	}()
	fn()
	returned = true
}

// Panics makes sure that each panic is either joined or reported. Nothing tells
// us that a handle has been forgotten, so a panic is held until its handle is
// joined, dropped or collected, or the runtime closes.
type Panics struct {
	report func(*Panic)
	mu     sync.Mutex
	held   map[*Panic]struct{}
}

// NewPanics returns a Panics that passes unjoined panics to report.
func NewPanics(report func(*Panic)) *Panics {
	return &Panics{report: report, held: map[*Panic]struct{}{}}
}

func (ps *Panics) hold(t *Task) {
	ps.mu.Lock()
	defer ps.mu.Unlock()
	ps.held[t.panicked] = struct{}{}
	runtime.AddCleanup(t, ps.abandon, t.panicked)
}

func (ps *Panics) claim(p *Panic) (wasHeld bool) {
	ps.mu.Lock()
	defer ps.mu.Unlock()
	_, wasHeld = ps.held[p]
	delete(ps.held, p)
	return wasHeld
}

func (ps *Panics) abandon(p *Panic) {
	if ps.claim(p) {
		ps.report(p)
	}
}

// Flush reports every panic that is still held.
func (ps *Panics) Flush() {
	ps.mu.Lock()
	held := ps.held
	ps.held = map[*Panic]struct{}{}
	ps.mu.Unlock()
	for p := range held {
		ps.report(p)
	}
}
