package lock

import (
	"sync"
	"sync/atomic"

	"github.com/edo/edo/final/future"
	"github.com/edo/edo/final/internal/wait"
)

// A Notify tells tasks that something has happened, and carries no value. It does
// the job of a sync.Cond, with no lock to hold while waiting. The zero Notify is
// ready to use.
type Notify struct {
	mu     sync.Mutex
	queue  wait.List[chosen]
	stored bool          // a NotifyOne found nobody waiting
	rounds atomic.Uint64 // counts calls of NotifyAll; written under mu
}

// chosen says that a waiter has been given a NotifyOne, and has not yet used it.
type chosen bool

// Notified returns a future that is ready after a [Notify.NotifyOne] that chooses
// it, or after any [Notify.NotifyAll] from now on, even one before its first poll.
// So make the future, then check your condition, and only then await it.
//
// Dropping it gives up its place. If a NotifyOne had chosen it, that notification
// is passed on.
func (n *Notify) Notified() *Notified { return &Notified{notify: n, round: n.rounds.Load()} }

// NotifyOne wakes the future that has waited longest. If none is waiting, the next
// to be polled is ready at once; several such calls count as one. The scope s may
// be nil.
func (n *Notify) NotifyOne(s future.Scope) {
	var woken wait.Wakers
	n.mu.Lock()
	n.chooseOne(&woken)
	woken.UnlockAndWake(&n.mu, s)
}

func (n *Notify) chooseOne(woken *wait.Wakers) {
	if oldest := n.queue.Front(); oldest != nil {
		oldest.State = true
		n.queue.WakeFront(woken)
	} else {
		n.stored = true
	}
}

// NotifyAll makes every existing future ready, and stores nothing for later
// ones. The scope s may be nil.
func (n *Notify) NotifyAll(s future.Scope) {
	var woken wait.Wakers
	n.mu.Lock()
	n.rounds.Add(1)
	n.queue.WakeAll(&woken)
	woken.UnlockAndWake(&n.mu, s)
}

// A Notified is the future that [Notify.Notified] returns.
type Notified struct {
	notify *Notify // nil once ready or dropped
	round  uint64
	waiter wait.Waiter[chosen]
}

// Poll implements [future.Future].
func (f *Notified) Poll(cx *future.Context) future.Poll[struct{}] {
	n := f.notify
	if n == nil {
		panic(finished)
	}
	if !cx.Charge() {
		return future.Pending[struct{}]()
	}
	n.mu.Lock()
	defer n.mu.Unlock()
	switch {
	case bool(f.waiter.State), f.round != n.rounds.Load():
	case n.stored:
		n.stored = false
	default:
		n.queue.Wait(cx, &f.waiter)
		return wait.Pending[struct{}](cx, wait.OnNotify)
	}
	f.notify = nil
	return future.Ready(struct{}{})
}

// Drop gives up the future's place in the queue.
func (f *Notified) Drop() {
	n := f.notify
	if n == nil {
		return
	}
	f.notify = nil
	var woken wait.Wakers
	n.mu.Lock()
	n.queue.Remove(&f.waiter)
	if f.waiter.State {
		n.chooseOne(&woken)
	}
	woken.UnlockAndWake(&n.mu, nil)
}
