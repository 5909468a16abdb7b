package stopping

import (
	future "github.com/edo/edo/chapters/01-future"
	"github.com/edo/edo/internal/kit/sync"
)

// A Token tells any number of tasks that it is time to stop. Once it is canceled,
// it stays canceled. Any thread may call its methods.
//
// A token may live as long as the program. It keeps nothing for a wait that was
// dropped, or for a child that was canceled.
//
//edo:step stopping.4
type Token struct {
	parent *Token // or nil

	// No thread holds the locks of two tokens, so their order cannot matter.
	mu       sync.Mutex // guards the fields below
	canceled bool
	children map[*Token]struct{}
	waiters  waitList[*canceledFuture]
}

// NewToken returns a token that is not canceled, and has no parent.
//
//edo:step stopping.4
func NewToken() *Token {
	return &Token{children: map[*Token]struct{}{}, waiters: waitList[*canceledFuture]{}}
}

// Child returns a new token that is canceled when t is, or already if t has been.
// Canceling the child does nothing to t, or to t's other children.
//
//edo:step stopping.4
func (t *Token) Child() *Token {
	child := NewToken()
	child.parent = t
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.canceled {
		child.canceled = true
	} else {
		t.children[child] = struct{}{}
	}
	return child
}

// Cancel cancels t and all the tokens below it, and wakes whoever waits for them.
// All that is done when Cancel returns or, if calls overlap, when the last one
// does. Canceling twice is harmless.
//
//edo:step stopping.4
func (t *Token) Cancel() {
	t.mu.Lock()
	t.canceled = true
	waiters, children := t.waiters.take(), t.children
	t.children = nil
	t.mu.Unlock()

	wakeAll(nil, waiters)
	for child := range children {
		child.Cancel()
	}
	if t.parent != nil {
		t.parent.forget(t)
	}
}

func (t *Token) forget(child *Token) {
	t.mu.Lock()
	defer t.mu.Unlock()
	delete(t.children, child)
}

// IsCanceled reports whether t has been canceled.
//
//edo:step stopping.4
func (t *Token) IsCanceled() bool {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.canceled
}

// Canceled returns a future that is Ready once t has been canceled. Dropping it
// does not disturb any other wait, not even one of the same task.
//
//edo:step stopping.4
func (t *Token) Canceled() future.Future[struct{}] {
	return &canceledFuture{t}
}

type canceledFuture struct{ token *Token }

func (f *canceledFuture) Poll(cx *future.Context) future.Poll[struct{}] {
	f.token.mu.Lock()
	defer f.token.mu.Unlock()
	if f.token.canceled {
		return future.Ready(struct{}{})
	}
	f.token.waiters[f] = cx.Waker()
	return future.Pending[struct{}]()
}

func (f *canceledFuture) Drop() {
	f.token.mu.Lock()
	defer f.token.mu.Unlock()
	delete(f.token.waiters, f)
}
