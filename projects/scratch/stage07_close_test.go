package scratch_test

import (
	"sync/atomic"
	"testing"
	"time"
	"weak"

	"github.com/stretchr/testify/require"

	future "github.com/edo/edo/chapters/01-future"
	"github.com/edo/edo/internal/kit/explore"
	"github.com/edo/edo/internal/kit/harness"
	"github.com/edo/edo/internal/kit/rawsock"
	"github.com/edo/edo/internal/kit/socktest"
	"github.com/edo/edo/internal/kit/sync"
	"github.com/edo/edo/projects/scratch"
)

// A tracked future counts its drops.
type tracked struct {
	task
	onDrop func()
	drops  atomic.Int32
}

func (f *tracked) Drop() {
	if f.drops.Add(1) == 1 && f.onDrop != nil {
		f.onDrop()
	}
}

func forever() *tracked { return &tracked{task: func(*future.Context) poll { return pending() }} }

// holding returns a task that waits for leaf, and drops it when it is dropped.
func holding[T any](leaf future.Future[T]) *tracked {
	return &tracked{onDrop: func() { future.Drop(leaf) }, task: func(cx *future.Context) poll {
		if _, ok := leaf.Poll(cx).Get(); ok {
			return ready()
		}
		return pending()
	}}
}

func closeRuntime(rt scratch.Runtime) {
	harness.IfStuck("Close never returned. It must wake every goroutine that sleeps, and hold no lock while it calls a Drop")
	defer harness.IfStuck("")
	rt.Close()
}

func TestScratch_07_CloseDropsEachUnfinishedTaskOnce(t *testing.T) {
	harness.Run(t, func(t *testing.T) {
		rt := scratch.New(1)
		ours, _ := socktest.Pair(t)
		tasks := map[string]*tracked{
			"waits for a wake":   forever(),
			"sleeps":             holding(rt.Sleep(time.Hour)),
			"waits for a socket": holding(rt.Readable(ours)),
			"keeps waking itself": {task: func(cx *future.Context) poll {
				cx.Wake(cx.Waker())
				return pending()
			}},
		}
		for _, f := range tasks {
			rt.Spawn(nil, f)
		}
		flush(rt)
		for range 2 {
			closeRuntime(rt)
			for name, f := range tasks {
				require.EqualValues(t, 1, f.drops.Load(), "Close must drop a task that %s, exactly once", name)
			}
		}
		late := forever()
		rt.Spawn(nil, late)
		require.EqualValues(t, 1, late.drops.Load(), "after Close, Spawn must drop its future at once")
	})
}

func TestScratch_07_ADropMayWakeAndSpawn(t *testing.T) {
	harness.Run(t, func(t *testing.T) {
		rt := scratch.New(2)
		wakers := make(chan future.Waker, 10)
		parent, child := &tracked{}, forever()
		parent.task = func(cx *future.Context) poll {
			wakers <- cx.Waker()
			return pending()
		}
		rt.Spawn(nil, parent)
		waker := await(wakers, "a spawned task was never polled")
		parent.onDrop = func() {
			waker.Wake()
			rt.Spawn(nil, child)
		}
		closeRuntime(rt)
		waker.Wake()
		awaitParked()
		require.Zero(t, len(wakers), "a task was polled after it was dropped")
		require.EqualValues(t, 1, parent.drops.Load(), "a task that wakes itself in its Drop must be dropped exactly once")
		require.EqualValues(t, 1, child.drops.Load(), "a task that is spawned by a Drop must be dropped exactly once")
	})
}

func TestScratch_07_CloseMayComeAtAnyMoment(t *testing.T) {
	harness.Run(t, func(t *testing.T) {
		for _, racing := range []bool{false, true} {
			exploreRuntime(t, 1, 1, func(s *explore.Scenario, rt scratch.Runtime) {
				polling, f := false, &tracked{}
				f.onDrop = func() { require.False(s, polling, "a task was dropped during its poll") }
				f.task = func(*future.Context) poll {
					require.Zero(s, f.drops.Load(), "a task was polled after it was dropped")
					polling = true
					sync.Gosched()
					polling = false
					return pending()
				}
				if racing {
					s.Go("spawner", func() { rt.Spawn(nil, f) })
				} else {
					rt.Spawn(nil, f)
				}
				closed := false
				s.Go("closer", func() {
					rt.Close()
					require.False(s, polling, "Close returned during a poll")
					closed = true
				})
				s.Settle()
				require.True(s, closed, "Close never returns")
				require.EqualValues(s, 1, f.drops.Load(), "a task that is spawned just before or during Close must be dropped exactly once")
			})
		}
	})
}

func TestScratch_07_CloseLeavesNothingBehind(t *testing.T) {
	harness.Run(t, func(t *testing.T) {
		ours, _ := socktest.Pair(t)
		pause() // Go opens its own descriptors for its first timer
		before := socktest.Open()
		closeRuntime(scratch.New(2))
		rt := scratch.New(4)
		sleep, readable := rt.Sleep(time.Hour), rt.Readable(ours)
		start(rt, sleep)
		start(rt, readable)
		awaitParked()
		closeRuntime(rt)
		require.Equal(t, before, socktest.Open(), "Close must close the runtime's own descriptors, and no others")

		// These sockets take the numbers that the runtime had, so it must not use them again.
		a, b := socktest.Pair(t)
		c, d := socktest.Pair(t)
		future.Drop(sleep)
		future.Drop(readable)
		closeRuntime(rt)
		for _, fd := range []int{a, b, c, d} {
			_, err := rawsock.Read(fd, make([]byte, 8))
			require.ErrorIs(t, err, rawsock.EAGAIN, "after Close, the runtime wrote to or closed a number that is no longer its own")
		}

		harness.IfStuck("Close returned, and one of the runtime's goroutines never ended")
		for len(goroutines()) > 0 {
			pause()
		}
	})
}

func TestScratch_07_AFinishedTaskIsNotKept(t *testing.T) {
	harness.Run(t, func(*testing.T) {
		rt := scratch.New(1)
		var finished []weak.Pointer[tracked]
		for range 50 {
			done := make(chan struct{})
			f := &tracked{task: once(func(*future.Context) { close(done) })}
			finished = append(finished, weak.Make(f))
			rt.Spawn(nil, f)
			await(done, "a spawned task was never polled")
		}
		awaitCollected(finished, 2, "50 tasks have finished, and the runtime still holds them")
		closeRuntime(rt)
	})
}
