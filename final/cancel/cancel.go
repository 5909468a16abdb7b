// Package cancel asks tasks to stop. Aborting a task drops it wherever it waits; a
// [Token] lets it choose the place, and await its own cleanup.
package cancel

import (
	"context"
	"maps"
	"slices"
	"sync"

	"github.com/edo/edo/final/future"
	"github.com/edo/edo/final/internal/clock"
	"github.com/edo/edo/final/internal/task"
	"github.com/edo/edo/final/internal/wait"
)

// A Token is canceled once, and stays so. Make one with [New]. It is safe from any
// goroutine.
//
// It is a context with a queue of tasks beside it. The context alone says whether the
// token is canceled, but it could wake a task only by starting a goroutine.
type Token struct {
	ctx      context.Context
	end      context.CancelFunc
	parent   *Token
	external bool // a context that is no token's can end it

	hasDeadline bool
	canceling   sync.Once // a second Cancel returns only when the first has woken everybody

	// Whoever joins these checks ctx under mu, and Cancel ends ctx before it takes mu.
	mu       sync.Mutex
	waiting  wait.List[struct{}]
	children map[*Token]int // by order of birth, so that a run on a paused clock repeats exactly
	births   int
}

// New returns a token that is canceled by [Token.Cancel], or when ctx ends.
//
// As with context.WithCancel, ctx holds the token until then. So does the parent of a
// child: cancel each token when its work is over.
func New(ctx context.Context) *Token {
	t := &Token{external: ctx.Done() != nil}
	t.ctx, t.end = context.WithCancel(ctx)
	_, t.hasDeadline = ctx.Deadline()
	if t.external {
		context.AfterFunc(t.ctx, func() { t.Cancel(nil) })
	}
	return t
}

// Child returns a token that is canceled when t is. Canceling it leaves t alone.
func (t *Token) Child() *Token {
	child := &Token{parent: t, external: t.external, hasDeadline: t.hasDeadline}
	t.mu.Lock()
	defer t.mu.Unlock()
	if !t.Canceled() {
		if t.children == nil {
			t.children = map[*Token]int{}
		}
		t.births++
		t.children[child] = t.births
	}
	child.ctx, child.end = context.WithCancel(t.ctx) // only now: a child that was not listed must be born canceled
	return child
}

// Cancel cancels t and all its descendants, and wakes the tasks that wait for them.
// It may be called again. The scope s may be nil.
func (t *Token) Cancel(s future.Scope) { t.canceling.Do(func() { t.cancel(s) }) }

func (t *Token) cancel(s future.Scope) {
	t.end()
	if p := t.parent; p != nil {
		p.mu.Lock()
		delete(p.children, t)
		p.mu.Unlock()
	}
	var woken wait.Wakers
	t.mu.Lock()
	children := t.children
	t.children = nil
	t.waiting.WakeAll(&woken)
	woken.UnlockAndWake(&t.mu, s)
	for _, child := range slices.SortedFunc(maps.Keys(children), func(a, b *Token) int { return children[a] - children[b] }) {
		child.Cancel(s)
	}
}

// Canceled reports whether t has been canceled.
func (t *Token) Canceled() bool { return t.ctx.Err() != nil }

// Context returns a context that ends when t is canceled, for goroutines and blocking
// jobs. It has the values and the deadline of the one that was given to [New].
func (t *Token) Context() context.Context { return t.ctx }

// Done returns a future that is ready once t is canceled. Dropping it stops waiting.
func (t *Token) Done() *Done { return &Done{token: t} }

// A Done is the future that [Token.Done] returns.
type Done struct {
	token  *Token // nil once ready or dropped
	waiter wait.Waiter[struct{}]
	post   clock.Post
}

// Poll implements [future.Future].
func (d *Done) Poll(cx *future.Context) future.Poll[struct{}] {
	t := d.token
	if t == nil {
		panic("cancel: Done " + task.PolledLate)
	}
	if !cx.Charge() {
		return future.Pending[struct{}]()
	}
	t.mu.Lock()
	canceled := t.Canceled()
	if !canceled {
		t.waiting.Wait(cx, &d.waiter)
	}
	t.mu.Unlock()
	if canceled {
		d.Drop()
		return future.Ready(struct{}{})
	}
	if t.external {
		d.post.Leave()
		d.post.Impatient = !t.hasDeadline // a test's own context ends only with the test
		d.post.Take(task.Of(cx).Clock, (*lookout)(t))
	}
	return wait.Pending[struct{}](cx, wait.OnNotify)
}

// Drop gives up the future's place in the queue.
func (d *Done) Drop() {
	t := d.token
	if t == nil {
		return
	}
	d.post.Leave()
	d.token = nil
	t.mu.Lock()
	defer t.mu.Unlock()
	t.waiting.Remove(&d.waiter)
}

// A lookout is the same memory as a Token. It does the work of the goroutine that New
// arranges, for which a paused clock would not wait.
type lookout Token

func (l *lookout) Look() (woke bool) {
	t := (*Token)(l)
	if woke = t.Canceled(); woke {
		t.Cancel(nil)
	}
	return woke
}
