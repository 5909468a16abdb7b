package budget

import (
	"slices"

	future "github.com/edo/edo/chapters/01-future"
	"github.com/edo/edo/internal/kit/sync"
)

// A Mutex is a lock that a task may hold across an Await: waiting for it stops
// the task, not the thread. The zero Mutex is unlocked.
//
// It is fair: tasks get it in the order in which they asked, and a newcomer never
// goes ahead of a waiter.
type Mutex struct {
	mu      sync.Mutex    // guards the fields below, and those of every lockFuture; never held for long
	locked  bool          // somebody owns the mutex
	waiters []*lockFuture // each future that is waiting, and no other, oldest first
}

type lockState int

const (
	fresh    lockState = iota // never polled
	waiting                   // among the waiters
	granted                   // owns the mutex, but its task does not know yet
	finished                  // Ready, or dropped
)

// A lockFuture is one task's wait for a Mutex.
type lockFuture struct {
	mutex *Mutex
	state lockState
	waker future.Waker // whom to tell when it is granted
}

// Lock returns a future that is Ready when the task holds m. It is charged to
// the budget.
func (m *Mutex) Lock() future.Future[struct{}] { return Charge(&lockFuture{mutex: m}) }

// Poll is Ready when f's task holds the mutex. The first poll is when the task
// asks for it, and no later poll changes its place in the line. f.state always
// tells the truth.
//
// After a Pending, an Unlock can find and wake the task that made this poll, even
// an Unlock that is running on another thread right now. Poll itself wakes nobody.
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

// Unlock gives up m, which the caller holds; from is the caller's Context, or nil.
// If anybody waits, the oldest waiter is the next owner, whoever else asks before
// its task runs. That task alone is woken, and its scheduler can tell which poll
// the wake came from.
//
// Meanwhile other threads may be polling or dropping any lockFuture. So may the
// waker, which can run any code.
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

// Drop gives up the wait, and leaves f finished. The other tasks go on as if f had
// never asked: none loses its place, or waits for ever. A task that knows that it
// holds the mutex keeps it.
//
// Drop may be called in any state, more than once, and while Unlock is running on
// another thread.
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
