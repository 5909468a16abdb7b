package channel

import (
	"sync"

	"github.com/edo/edo/final/future"
	"github.com/edo/edo/final/internal/wait"
)

// ReceiverGone returns a future that is ready once the receiver is closed or dropped.
// Race it against work whose result nobody would then take. Dropping it does nothing
// but stop the wait.
func (tx *Sender[T]) ReceiverGone() *Gone { return &Gone{mu: &tx.queue.mu, who: &tx.queue.receiver} }

// ReceiverGone returns a future that is ready once the receiver is dropped, or has had
// its result. Dropping it does nothing but stop the wait.
func (tx *OneshotSender[T]) ReceiverGone() *Gone { return &Gone{mu: &tx.mu, who: &tx.receiver} }

// SubscribersGone returns a future that is ready when it finds no open subscription.
// More may come afterwards. Dropping it does nothing but stop the wait.
func (b *Broadcast[T]) SubscribersGone() *Gone { return &Gone{mu: &b.mu, who: &b.audience} }

// A presence says whether anybody receives. Its channel's mutex guards it.
type presence struct {
	gone    bool
	waiting wait.List[struct{}] // empty while gone
}

func (p *presence) leave(woken *wait.Wakers) {
	p.gone = true
	p.waiting.WakeAll(woken)
}

// A Gone is the future for a channel's receiving side going away.
type Gone struct {
	mu     *sync.Mutex
	who    *presence // nil once ready or dropped
	waiter wait.Waiter[struct{}]
}

// Poll implements [future.Future].
func (f *Gone) Poll(cx *future.Context) future.Poll[struct{}] {
	if f.who == nil {
		panic(finished)
	}
	if !cx.Charge() {
		return future.Pending[struct{}]()
	}
	f.mu.Lock()
	defer f.mu.Unlock()
	if !f.who.gone {
		f.who.waiting.Wait(cx, &f.waiter)
		return wait.Pending[struct{}](cx, wait.OnNotify)
	}
	f.who = nil
	return future.Ready(struct{}{})
}

// Drop stops waiting.
func (f *Gone) Drop() {
	if who := take(&f.who); who != nil {
		f.mu.Lock()
		defer f.mu.Unlock()
		who.waiting.Remove(&f.waiter)
	}
}
