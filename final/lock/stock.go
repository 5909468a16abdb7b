package lock

import (
	"sync"

	"github.com/edo/edo/final/future"
	"github.com/edo/edo/final/internal/wait"
)

const finished = "lock: " + wait.Finished

// A stock of permits is the inside of a Semaphore, a Mutex and an RWMutex. The zero stock has
// [wait.All] permits: a reader takes one, and anyone who must be alone takes all.
type stock struct {
	mu      sync.Mutex // held for a few instructions, and never while waiting or waking
	permits wait.Permits
	tickets wait.Tickets
}

func (st *stock) try(n int) (hold, bool) {
	st.mu.Lock()
	defer st.mu.Unlock()
	if st.permits.Try(n) != wait.Acquired {
		return hold{}, false
	}
	return hold{st, st.tickets.Issue(n)}, true
}

// A hold is permits that have been taken: the inside of a Permit, and of a Guard.
type hold struct {
	stock  *stock
	ticket wait.Ticket
}

func (h hold) release(s future.Scope) {
	st := h.stock
	if st == nil {
		return
	}
	var woken wait.Wakers
	st.mu.Lock()
	if n, valid := st.tickets.Redeem(h.ticket); valid {
		st.permits.Release(n, &woken)
	}
	woken.UnlockAndWake(&st.mu, s)
}

// A request is a wait for permits: the inside of an Acquire, and of a Lock.
type request struct {
	stock *stock // nil once ready or dropped
	n     int
	claim wait.Claim
}

func (r *request) poll(cx *future.Context) (h hold, outcome wait.Outcome) {
	st := r.stock
	if st == nil {
		panic(finished)
	}
	st.mu.Lock()
	switch outcome = st.permits.Take(&r.claim, r.n); outcome {
	case wait.Acquired:
		h, r.stock = hold{st, st.tickets.Issue(r.n)}, nil
	case wait.Closed:
		r.stock = nil
	case wait.Unavailable:
		st.permits.Wait(cx, &r.claim, r.n)
	}
	st.mu.Unlock()
	return h, outcome
}

func (r *request) cancel() {
	st := r.stock
	if st == nil {
		return
	}
	r.stock = nil
	var woken wait.Wakers
	st.mu.Lock()
	st.permits.Cancel(&r.claim, &woken)
	woken.UnlockAndWake(&st.mu, nil)
}
