package lock_test

import (
	"context"
	"fmt"
	"math"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"go.uber.org/goleak"

	"github.com/edo/edo/final/future"
	"github.com/edo/edo/final/futuretest"
	"github.com/edo/edo/final/internal/wait/waittest"
	"github.com/edo/edo/final/lock"
	"github.com/edo/edo/final/timer"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

// waiting polls f once, and requires it to be pending.
func waiting[T any](t *testing.T, f future.Future[T]) *futuretest.Task[T] {
	t.Helper()
	task := futuretest.New(f)
	_, ready := task.Poll()
	require.False(t, ready, "ready at once")
	return task
}

// served requires a waiting task to be woken and ready.
func served[T any](t *testing.T, task *futuretest.Task[T]) T {
	t.Helper()
	require.True(t, task.Woken(), "not woken")
	v, ready := task.Poll()
	require.True(t, ready, "woken, but not ready")
	return v
}

func held[T any](v T, ok bool) T {
	if !ok {
		panic("a Try failed")
	}
	return v
}

func TestEveryFutureKeepsTheRules(t *testing.T) {
	waittest.CheckLeaf(t, "Lock", func() waittest.Leaf[lock.Guard] {
		m := new(lock.Mutex)
		return waittest.Leaf[lock.Guard]{Future: m.Lock(), Satisfy: held(m.TryLock()).Drop, Reenter: func() { m.TryLock() }}
	})
	waittest.CheckLeaf(t, "RLock", func() waittest.Leaf[lock.Guard] {
		m := new(lock.RWMutex)
		return waittest.Leaf[lock.Guard]{Future: m.RLock(), Satisfy: held(m.TryLock()).Drop, Reenter: func() { m.TryLock() }}
	})
	type acquire = waittest.Leaf[future.Result[lock.Permit]]
	waittest.CheckLeaf(t, "Acquire", func() acquire {
		sem := lock.NewSemaphore(2)
		return acquire{Future: sem.Acquire(2), Satisfy: held(sem.TryAcquire(1)).Drop, Reenter: func() { sem.Available() }}
	})
	waittest.CheckLeaf(t, "Acquire, closed", func() acquire {
		sem := lock.NewSemaphore(1)
		held(sem.TryAcquire(1))
		return acquire{Future: sem.Acquire(1), Satisfy: sem.Close, Reenter: func() { sem.Available() }}
	})
	waittest.CheckLeaf(t, "Acquire, added", func() acquire {
		sem := lock.NewSemaphore(1)
		held(sem.TryAcquire(1))
		return acquire{Future: sem.Acquire(1), Satisfy: func() { sem.Add(nil, 1) }, Reenter: func() { sem.Available() }}
	})
	for name, notify := range map[string]func(*lock.Notify, future.Scope){
		"NotifyOne": (*lock.Notify).NotifyOne, "NotifyAll": (*lock.Notify).NotifyAll,
	} {
		waittest.CheckLeaf(t, name, func() waittest.Leaf[struct{}] {
			n := new(lock.Notify)
			return waittest.Leaf[struct{}]{Future: n.Notified(), Satisfy: func() { notify(n, nil) }, Reenter: n.Notified().Drop}
		})
	}
}

func TestTheNextWaiterGetsTheLockWhenOneTimesOut(t *testing.T) {
	t.Run("before the hand-over", func(t *testing.T) {
		var m lock.Mutex
		guard := held(m.TryLock())
		impatient, next := waiting(t, timer.Timeout(time.Second, m.Lock())), waiting(t, m.Lock())
		impatient.Advance(time.Second)
		require.ErrorIs(t, served(t, impatient).Err, context.DeadlineExceeded)
		require.False(t, next.Woken())
		guard.Unlock(nil)
		served(t, next)
	})
	t.Run("just after it", func(t *testing.T) {
		var m lock.Mutex
		guard := held(m.TryLock())
		// The hand-over falls between the timeout's poll of the lock and its look at the clock.
		inner, expired := m.Lock(), false
		racing := future.Func[lock.Guard](func(cx *future.Context) future.Poll[lock.Guard] {
			p := inner.Poll(cx)
			if expired {
				guard.Unlock(cx)
			}
			return p
		})
		impatient := waiting(t, timer.Timeout(time.Second, future.OnDrop(racing, inner.Drop)))
		next := waiting(t, m.Lock())
		impatient.Advance(time.Second)
		expired = true
		require.ErrorIs(t, served(t, impatient).Err, context.DeadlineExceeded)
		served(t, next)
	})
}

func TestAddedPermitsGoToTheWaitersInOrderAndStay(t *testing.T) {
	for _, sem := range []*lock.Semaphore{lock.NewSemaphore(0), {}} {
		early := sem.Acquire(2) // the size counts from the first poll
		sem.Add(nil, 0)
		sem.Add(nil, 2)
		all := held(sem.TryAcquire(2))
		large, small := waiting(t, early), waiting(t, sem.Acquire(1))
		sem.Add(nil, 1)
		require.False(t, large.Woken() || small.Woken())
		sem.Add(nil, 3)
		assert.Equal(t, 1, sem.Available())
		served(t, large).Drop()
		served(t, small).Drop()
		all.Drop()

		assert.PanicsWithValue(t, "lock: cannot add -1 permits to a semaphore of 6", func() { sem.Add(nil, -1) })
		assert.Panics(t, func() { sem.Add(nil, math.MaxInt-5) })
		assert.Equal(t, 6, sem.Available())
		sem.Close()
		sem.Add(nil, 1)
		_, ok := sem.TryAcquire(1)
		assert.False(t, ok, "it stays closed")
	}
}

func TestAStaleGuardCannotUnlockTheNextHolder(t *testing.T) {
	var m lock.Mutex
	stale := held(m.TryLock())
	stale.Unlock(nil)
	held(m.TryLock())
	stale.Unlock(nil)
	stale.Drop()
	lock.Guard{}.Unlock(nil)
	_, ok := m.TryLock()
	assert.False(t, ok)
}

func TestAGuardThatNobodyTookIsUnlocked(t *testing.T) {
	var m lock.Mutex
	sem := lock.NewSemaphore(1)
	waiting(t, future.Join[lock.Guard](m.Lock(), m.Lock())).Drop()
	waiting(t, future.Join[future.Result[lock.Permit]](sem.Acquire(1), sem.Acquire(1))).Drop()
	_, ok := m.TryLock()
	assert.True(t, ok)
	assert.Equal(t, 1, sem.Available())
}

func TestReadersShareAndAWaitingWriterHoldsUpLaterOnes(t *testing.T) {
	var m lock.RWMutex
	first, second := held(m.TryRLock()), held(m.TryRLock())
	writer, late, later := waiting(t, m.Lock()), waiting(t, m.RLock()), waiting(t, m.RLock())
	_, ok := m.TryRLock()
	assert.False(t, ok, "a reader jumped the queue")

	first.Unlock(nil)
	first.Unlock(nil)
	assert.False(t, writer.Woken(), "one reader is still in")
	second.Unlock(nil)
	guard := served(t, writer)
	assert.False(t, late.Woken())
	guard.Unlock(nil)
	served(t, late)
	served(t, later)
}

func TestAWriterThatGivesUpLetsTheReadersBehindItIn(t *testing.T) {
	var m lock.RWMutex
	held(m.TryRLock())
	writer := waiting(t, m.Lock())
	var readers []*futuretest.Task[lock.Guard]
	for range 100 {
		readers = append(readers, waiting(t, m.RLock()))
	}
	writer.Drop()
	for _, reader := range readers {
		served(t, reader)
	}
}

func TestImpossibleRequestsAreRefused(t *testing.T) {
	assert.PanicsWithValue(t, "lock: a semaphore cannot have -1 permits", func() { lock.NewSemaphore(-1) })
	for size, sem := range map[int]*lock.Semaphore{0: new(lock.Semaphore), 3: lock.NewSemaphore(3)} {
		for _, n := range []int{-1, size + 1} {
			want := fmt.Sprintf("lock: cannot acquire %d permits from a semaphore of %d", n, size)
			assert.EqualError(t, waittest.BlockOn(sem.Acquire(n)).Err, want)
			_, ok := sem.TryAcquire(n)
			assert.False(t, ok)
		}
		assert.Equal(t, size, sem.Available())
	}
}
