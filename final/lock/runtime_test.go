package lock_test

import (
	"sync"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/edo/edo/final"
	"github.com/edo/edo/final/future"
	"github.com/edo/edo/final/internal/runtimetest"
	"github.com/edo/edo/final/internal/wait/waittest"
	"github.com/edo/edo/final/lock"
)

// together runs n copies of body as tasks, and waits for them.
func together(t *testing.T, co *future.Co, n int, body func(co *future.Co, i int)) {
	var tasks []future.Future[future.Result[struct{}]]
	for i := range n {
		tasks = append(tasks, final.Spawn(co, future.Do(func(co *future.Co) { body(co, i) })))
	}
	_, err := future.Try(co, future.TryJoin(tasks...))
	require.NoError(t, err)
}

// increment loses counts unless the lock keeps others out across the yield.
func increment(co *future.Co, locked future.Future[lock.Guard], count *int) {
	defer future.Await(co, locked).Unlock(co)
	seen := *count
	future.Await(co, future.Yield())
	*count = seen + 1
}

func TestAMutexIsSharedByTwoRuntimesAndAGoroutine(t *testing.T) {
	runtimetest.Each(t, func(t *testing.T, rt *final.Runtime) {
		var m lock.Mutex
		var count int
		other := runtimetest.New(t, final.Config{Workers: 2})
		var outsider sync.WaitGroup
		outsider.Go(func() {
			for range 100 {
				guard := waittest.BlockOn(m.Lock())
				count++
				guard.Unlock(nil)
			}
		})
		work := func(co *future.Co) {
			together(t, co, 10, func(co *future.Co, _ int) {
				for range 100 {
					increment(co, m.Lock(), &count)
				}
			})
		}
		runtimetest.Run(t, rt, func(co *future.Co) {
			abroad := final.Spawn(other, future.Do(work))
			work(co)
			_, err := future.Try(co, abroad)
			require.NoError(t, err)
		})
		outsider.Wait()
		assert.Equal(t, 2100, count)
	})
}

func TestReadersNeverSeeAWriteInProgress(t *testing.T) {
	runtimetest.Each(t, func(t *testing.T, rt *final.Runtime) {
		var m lock.RWMutex
		var count int
		runtimetest.Run(t, rt, func(co *future.Co) {
			together(t, co, 12, func(co *future.Co, i int) {
				for range 50 {
					if i%4 == 0 {
						increment(co, m.Lock(), &count)
						continue
					}
					guard := future.Await(co, m.RLock())
					seen := count
					future.Await(co, future.Yield())
					assert.Equal(t, seen, count)
					guard.Unlock(co)
				}
			})
		})
		assert.Equal(t, 150, count)
	})
}

func TestAbortsAndRacesLeakNoPermit(t *testing.T) {
	runtimetest.Each(t, func(t *testing.T, rt *final.Runtime) {
		sem := lock.NewSemaphore(3)
		var inside atomic.Int64
		use := func(co *future.Co, n int) {
			permit, err := future.Try(co, sem.Acquire(n))
			assert.NoError(t, err)
			defer permit.Release(co)
			defer inside.Add(-int64(n))
			assert.LessOrEqual(t, inside.Add(int64(n)), int64(3))
			future.Await(co, future.Yield())
		}
		runtimetest.Run(t, rt, func(co *future.Co) {
			together(t, co, 12, func(co *future.Co, i int) {
				for round := range 40 {
					work := future.Do(func(co *future.Co) { use(co, 1+i%3) })
					switch round % 3 {
					case 0:
						future.Await(co, work)
					case 1:
						future.Await(co, future.Select(work, future.Yield()))
					case 2:
						task := final.Spawn(co, work)
						future.Await(co, future.Yield())
						task.Abort()
						future.Await(co, task)
					}
				}
			})
		})
		assert.Equal(t, 3, sem.Available())
	})
}

func TestADetachedTasksGuardIsUnlocked(t *testing.T) {
	runtimetest.Each(t, func(t *testing.T, rt *final.Runtime) {
		var m lock.Mutex
		runtimetest.Run(t, rt, func(co *future.Co) {
			task := final.Spawn(co, m.Lock())
			task.Drop()
			for !task.Done() {
				future.Await(co, future.Yield())
			}
			future.Await(co, m.Lock())
		})
	})
}

func TestClosingARuntimePassesItsLockOn(t *testing.T) {
	runtimetest.Each(t, func(t *testing.T, rt *final.Runtime) {
		var m lock.Mutex
		var locked lock.Notify
		runtimetest.Run(t, rt, func(co *future.Co) {
			for range 3 {
				final.Spawn(co, future.Do(func(co *future.Co) {
					defer future.Await(co, m.Lock()).Unlock(co)
					locked.NotifyOne(co)
					future.Await(co, runtimetest.Never())
				}))
			}
			future.Await(co, locked.Notified())
		})
		survivor := waiting(t, m.Lock())
		require.NoError(t, rt.Close())
		served(t, survivor)
	})
}

func TestALoopOnAFreeLockLetsOtherTasksRun(t *testing.T) {
	runtimetest.EachWith(t, final.Config{Workers: 1}, func(t *testing.T, rt *final.Runtime) {
		var m lock.Mutex
		var ran atomic.Bool
		runtimetest.Run(t, rt, func(co *future.Co) {
			final.Spawn(co, future.Do(func(*future.Co) { ran.Store(true) }))
			for i := 0; i < 1000 && !ran.Load(); i++ {
				future.Await(co, m.Lock()).Unlock(co)
			}
			assert.True(t, ran.Load())
		})
	})
}
