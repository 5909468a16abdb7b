package unreleased

import (
	"github.com/edo/edo/final/channel"
	"github.com/edo/edo/final/future"
	"github.com/edo/edo/final/lock"
	"github.com/edo/edo/final/timer"
)

const size = 4

var (
	mu    lock.RWMutex
	seats = lock.NewSemaphore(size)
	one   = lock.NewSemaphore(1)
	tx    *channel.Sender[int]
)

func locked(co *future.Co) lock.Guard { return future.Await(co, mu.Lock()) }

func discarded(co *future.Co) {
	future.Await(co, mu.Lock())      // want "the guard from mu.Lock is discarded, so the lock stays locked for ever; keep it, and defer its Unlock"
	_ = future.Await(co, mu.RLock()) // want "the guard from mu.RLock"
	locked(co)                       // want "the guard from locked"
	unused := locked(co)             // want "the guard from locked"
	_ = unused

	if _, ok := mu.TryLock(); ok { // want "the guard from mu.TryLock"
		return
	}
	if _, err := future.Try(co, timer.Timeout(1, mu.Lock())); err != nil { // want "the guard from timer.Timeout"
		return
	}
	if future.Await(co, future.Select(mu.Lock(), timer.Sleep(1))).IsLeft { // want "the guard from future.Select"
		return
	}
	future.Await(co, future.Choose(future.Case(mu.Lock())))                    // want "the guard from mu.Lock"
	future.Await(co, future.Map(mu.Lock(), func(lock.Guard) int { return 1 })) // want "the guard from mu.Lock"

	if _, err := future.Try(co, one.Acquire(1)); err != nil { // want "the permit from one.Acquire is discarded.*defer its Release"
		return
	}
	seats.TryAcquire(2) // want "the permit from seats.TryAcquire"

	if future.Await(co, tx.Reserve()).Err != nil { // want "the reservation from tx.Reserve is discarded.*call its Send or Drop"
		return
	}
	_, _ = tx.TryReserve() // want "the reservation from tx.TryReserve"

	guard := locked(co) // want "the guard from locked"
	guard = locked(co)
	guard.Unlock(co)
}

func kept(co *future.Co, in *struct{ guard lock.Guard }) {
	defer future.Await(co, mu.Lock()).Unlock(co)
	in.guard = locked(co)
	if permit, ok := seats.TryAcquire(1); ok {
		go permit.Release(nil)
	}
	if r := future.Await(co, tx.Reserve()); r.Err == nil {
		r.Value.Send(co, 1)
	}
	future.Await(co, future.Select(mu.Lock(), timer.Sleep(1))).Drop()
	for _, guard := range future.Await(co, future.Join(mu.RLock(), mu.RLock())) {
		guard.Unlock(co)
	}
	got := future.Case(mu.Lock())
	if future.Await(co, future.Choose(got)) == got {
		got.Value.Unlock(co)
	}
}

type server struct {
	limit int
	seats *lock.Semaphore
}

func newServer(limit int) *server { return &server{limit, lock.NewSemaphore(limit)} }

func (s *server) waitForAll(co *future.Co) {
	_, _ = future.Try(co, seats.Acquire(size))
	_, _ = future.Try(co, timer.TryTimeout(1, s.seats.Acquire(s.limit)))
}

func limitRate(co *future.Co, tokens *lock.Semaphore) {
	tokens.Add(co, 1)
	_, _ = future.Try(co, tokens.Acquire(1))
}
