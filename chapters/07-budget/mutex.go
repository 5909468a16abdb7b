package budget

import (
	"slices"

	future "github.com/edo/edo/chapters/01-future"
	"github.com/edo/edo/internal/kit/sync"
)

// A Mutex is a lock that a task may hold across an Await: waiting for it stops
// the task, not the thread. The zero Mutex is unlocked.
//
// It is fair. Unlock hands it straight to the first waiter, so it stays locked
// while anybody waits, and a newcomer cannot go first.
type Mutex struct {
	mu      sync.Mutex // guards the fields below, and those of every lockFuture; never held for long
	locked  bool
	waiters []*lockFuture // oldest first
}

type lockState int

const (
	fresh    lockState = iota // never polled
	waiting                   // among the waiters
	granted                   // handed the lock, and has not been polled since
	finished                  // Ready, or dropped
)

// A lockFuture is one task's wait for a Mutex.
type lockFuture struct {
	mutex *Mutex
	state lockState
	waker future.Waker // of the latest poll
}

// Lock returns a future that is Ready when the task holds m. It is charged to
// the budget.
func (m *Mutex) Lock() future.Future[struct{}] { return Charge(&lockFuture{mutex: m}) }

// Poll takes the mutex if f is fresh and it is unlocked, or accepts it if f has
// been granted it; f is then finished, and the answer is Ready. Otherwise a fresh
// f joins the back of the waiters and becomes waiting, a waiting one keeps its
// place, cx's waker replaces any earlier one, and the answer is Pending. Poll
// wakes nobody.
//
//edo:step 7.7
func (f *lockFuture) Poll(cx *future.Context) future.Poll[struct{}] {
	m := f.mutex
	m.mu.Lock()
	defer m.mu.Unlock()
	if f.state == granted || !m.locked {
		m.locked, f.state = true, finished
		return future.Ready(struct{}{})
	}
	if f.state == fresh {
		f.state = waiting
		m.waiters = append(m.waiters, f)
	}
	f.waker = cx.Waker()
	return future.Pending[struct{}]()
}

// Unlock is called by the task that holds m. With no waiters, m becomes unlocked.
// Otherwise it stays locked: the oldest waiter leaves the list, becomes granted,
// and is woken with from.Wake, after m.mu is released. Its waker is read before
// that, in the same hold of m.mu. from is nil if the caller has no Context.
//
//edo:step 7.8
func (m *Mutex) Unlock(from *future.Context) {
	m.mu.Lock()
	if len(m.waiters) == 0 {
		m.locked = false
		m.mu.Unlock()
		return
	}
	next := m.waiters[0]
	m.waiters = slices.Delete(m.waiters, 0, 1)
	next.state = granted
	w := next.waker
	m.mu.Unlock()
	from.Wake(w)
}

// Drop gives up the wait, and leaves f finished. A waiting f leaves the list, and
// the others keep their order. A granted f holds a lock that its task will never
// know about, so Drop unlocks it, with a nil from. In the other states the mutex
// is left alone. An Unlock may be granting f the lock on another thread right
// now.
//
//edo:step 7.9
func (f *lockFuture) Drop() {
	m := f.mutex
	m.mu.Lock()
	was := f.state
	f.state = finished
	if was == waiting {
		i := slices.Index(m.waiters, f)
		m.waiters = slices.Delete(m.waiters, i, i+1)
	}
	m.mu.Unlock()
	if was == granted {
		m.Unlock(nil)
	}
}
