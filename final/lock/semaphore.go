package lock

import (
	"errors"
	"fmt"
	"sync/atomic"

	"github.com/edo/edo/final/future"
	"github.com/edo/edo/final/internal/wait"
)

// ErrClosed is the result of acquiring from a [Semaphore] that has been closed.
var ErrClosed = errors.New("lock: the semaphore is closed")

// A Semaphore has a number of permits, its size, to limit how much of something goes
// on at once. A large request holds up the smaller ones behind it, so that they
// cannot starve it. Make one with [NewSemaphore].
type Semaphore struct {
	size  atomic.Int64 // only grows; written under stock.mu
	stock stock

	awaitsAdd bool // an Acquire of more than the size waits
}

// NewSemaphore returns a semaphore with size permits. It panics if size is negative.
func NewSemaphore(size int) *Semaphore {
	if size < 0 {
		panic(fmt.Sprintf("lock: a semaphore cannot have %d permits", size))
	}
	sem := new(Semaphore)
	sem.Add(nil, size)
	return sem
}

// NewEmptySemaphore returns a semaphore whose permits all come from [Semaphore.Add],
// as a rate limiter's do. An Acquire waits for them, however many it asks for.
func NewEmptySemaphore() *Semaphore {
	sem := NewSemaphore(0)
	sem.awaitsAdd = true
	return sem
}

// Add makes the semaphore n permits larger, for good, and gives them to those who
// wait. It never waits, and s may be nil. It panics if n is negative, or if the size
// would not fit in an int.
func (sem *Semaphore) Add(s future.Scope, n int) {
	var woken wait.Wakers
	st := &sem.stock
	st.mu.Lock()
	defer woken.UnlockAndWake(&st.mu, s)
	size := int(sem.size.Load())
	if n < 0 || n > wait.All-size {
		panic(fmt.Sprintf("lock: cannot add %d permits to a semaphore of %d", n, size))
	}
	sem.size.Store(int64(size + n))
	if size == 0 {
		n -= st.permits.Free() // the zero stock begins with all permits
	}
	st.permits.Release(n, &woken)
}

// Acquire returns a future for n permits. It fails with [ErrClosed], or at once if
// n is negative or more than the semaphore's size at its first poll. To wait for an
// [Semaphore.Add] instead, use [NewEmptySemaphore].
//
// Dropping it gives up its place. Permits that were set aside for it go to the next
// waiters.
func (sem *Semaphore) Acquire(n int) *Acquire {
	return &Acquire{request{stock: &sem.stock, n: n}, sem}
}

// TryAcquire takes n permits if they are free, nobody is waiting, and the semaphore
// is open.
func (sem *Semaphore) TryAcquire(n int) (Permit, bool) {
	if n < 0 || n > int(sem.size.Load()) {
		return Permit{}, false
	}
	h, ok := sem.stock.try(n)
	return Permit{h}, ok
}

// Available returns how many permits are neither held nor set aside for a waiter.
func (sem *Semaphore) Available() int {
	sem.stock.mu.Lock()
	defer sem.stock.mu.Unlock()
	return min(sem.stock.permits.Free(), int(sem.size.Load()))
}

// Close fails every Acquire that is not yet ready, and all later ones. Permits that
// are held stay valid. Closing again does nothing.
func (sem *Semaphore) Close() {
	var woken wait.Wakers
	sem.stock.mu.Lock()
	sem.stock.permits.Close(&woken)
	woken.UnlockAndWake(&sem.stock.mu, nil)
}

// A Permit stands for permits that are held. Its copies stand for the same ones,
// and only the first Release or Drop of any of them counts. The zero Permit holds
// nothing.
type Permit struct{ hold hold }

// Release gives the permits back. It never waits, and s may be nil.
func (p Permit) Release(s future.Scope) { p.hold.release(s) }

// Forget uses the permits up: they never go back, and a later Release does nothing.
func (p Permit) Forget() {
	if st := p.hold.stock; st != nil {
		st.mu.Lock()
		defer st.mu.Unlock()
		st.tickets.Redeem(p.hold.ticket)
	}
}

// Drop releases a permit that nobody took.
func (p Permit) Drop() { p.Release(nil) }

// An Acquire is the future that [Semaphore.Acquire] returns.
type Acquire struct {
	request request
	sem     *Semaphore
}

// Poll implements [future.Future].
func (a *Acquire) Poll(cx *future.Context) future.Poll[future.Result[Permit]] {
	if !cx.Charge() {
		return future.Pending[future.Result[Permit]]()
	}
	if n, size := a.request.n, int(a.sem.size.Load()); n < 0 || n > size && !a.sem.awaitsAdd {
		err := fmt.Errorf("lock: cannot acquire %d permits from a semaphore of %d", n, size)
		return future.Ready(future.Result[Permit]{Err: err})
	}
	switch h, outcome := a.request.poll(cx); outcome {
	case wait.Acquired:
		return future.Ready(future.Result[Permit]{Value: Permit{h}})
	case wait.Closed:
		return future.Ready(future.Result[Permit]{Err: ErrClosed})
	}
	return wait.Pending[future.Result[Permit]](cx, wait.OnLock)
}

// Drop gives up the future's place in the queue.
func (a *Acquire) Drop() { a.request.cancel() }
