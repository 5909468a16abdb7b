package lock

import (
	"github.com/edo/edo/final/future"
	"github.com/edo/edo/final/internal/wait"
)

// A Mutex lets one holder in at a time. The zero Mutex is unlocked. It is not
// re-entrant, and a holder that panics or is dropped unlocks it only by a defer.
type Mutex struct{ stock stock }

// Lock returns a future for the lock's guard.
//
// Dropping it gives up its place. If the lock had been handed to it, the next
// waiter gets the lock.
func (m *Mutex) Lock() *Lock { return &Lock{request{stock: &m.stock, n: wait.All}} }

// TryLock takes the lock if nobody holds it or waits for it.
func (m *Mutex) TryLock() (Guard, bool) { return tryLock(&m.stock, wait.All) }

// An RWMutex lets in any number of readers, or one writer. The zero RWMutex is
// unlocked.
//
// A writer that waits holds up the readers behind it. So a task that holds a read
// lock must not wait for a second: a writer may have arrived between the two.
type RWMutex struct{ stock stock }

// Lock returns a future for the write lock. Dropping it works as in [Mutex.Lock].
func (m *RWMutex) Lock() *Lock { return &Lock{request{stock: &m.stock, n: wait.All}} }

// RLock returns a future for a read lock. Dropping it works as in [Mutex.Lock].
func (m *RWMutex) RLock() *Lock { return &Lock{request{stock: &m.stock, n: 1}} }

// TryLock takes the write lock if nobody holds either kind, or waits.
func (m *RWMutex) TryLock() (Guard, bool) { return tryLock(&m.stock, wait.All) }

// TryRLock takes a read lock if no writer holds the lock or waits for it.
func (m *RWMutex) TryRLock() (Guard, bool) { return tryLock(&m.stock, 1) }

func tryLock(st *stock, n int) (Guard, bool) {
	h, ok := st.try(n)
	return Guard{h}, ok
}

// A Guard stands for a lock that is held. Its copies stand for the same hold, and
// only the first Unlock or Drop of any of them counts: a stale guard cannot release
// the next holder's lock. The zero Guard holds nothing.
type Guard struct{ hold hold }

// Unlock hands the lock to whoever has waited longest. It never waits, and s may
// be nil.
func (g Guard) Unlock(s future.Scope) { g.hold.release(s) }

// Drop unlocks a guard that nobody took.
func (g Guard) Drop() { g.Unlock(nil) }

// A Lock is the future for a [Guard].
type Lock struct{ request request }

// Poll implements [future.Future].
func (l *Lock) Poll(cx *future.Context) future.Poll[Guard] {
	if !cx.Charge() {
		return future.Pending[Guard]()
	}
	h, outcome := l.request.poll(cx)
	if outcome != wait.Acquired {
		return wait.Pending[Guard](cx, wait.OnLock)
	}
	return future.Ready(Guard{h})
}

// Drop gives up the future's place in the queue.
func (l *Lock) Drop() { l.request.cancel() }
