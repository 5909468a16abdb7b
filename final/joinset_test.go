package final_test

import (
	"context"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/edo/edo/final"
	"github.com/edo/edo/final/future"
	"github.com/edo/edo/final/futuretest"
	"github.com/edo/edo/final/internal/runtimetest"
	"github.com/edo/edo/final/timer"
)

func TestJoinSetYieldsInOrderOfCompletionAndLosesNothingToATimeout(t *testing.T) {
	runtimetest.Run(t, runtimetest.Paused(t), func(co *future.Co) {
		var set final.JoinSet[int]
		for _, n := range []int{3, 1, 2} {
			set.Spawn(co, add(n, 0, time.Duration(n)*time.Second))
		}
		var got []int
		for set.Len() > 0 {
			if n, err := future.Try(co, timer.TryTimeout(250*time.Millisecond, set.Next())); err == nil {
				got = append(got, n)
			}
		}
		assert.Equal(t, []int{1, 2, 3}, got)
		assert.ErrorIs(t, future.Await(co, set.Next()).Err, final.ErrEmptySet)
	})
}

func TestJoinSetYieldsEachResultOnce(t *testing.T) {
	runtimetest.Each(t, func(t *testing.T, rt *final.Runtime) {
		runtimetest.Run(t, rt, func(co *future.Co) {
			var set final.JoinSet[int]
			for i := range 5000 {
				set.Spawn(rt, value(i))
			}
			seen := map[int]bool{}
			for range 5000 {
				seen[future.Await(co, set.Next()).Value] = true
			}
			assert.Len(t, seen, 5000)
			assert.Zero(t, set.Len())
		})
	})
}

func TestJoinSetAbortAllKeepsItsTasks(t *testing.T) {
	runtimetest.Each(t, func(t *testing.T, rt *final.Runtime) {
		runtimetest.Run(t, rt, func(co *future.Co) {
			var set final.JoinSet[int]
			set.Spawn(co, add(1, 2, time.Hour))
			set.AbortAll()
			assert.ErrorIs(t, future.Await(co, set.Next()).Err, final.ErrCanceled)
		})
	})
}

func TestJoinSetDropAbortsTasksAndDropsResults(t *testing.T) {
	runtimetest.Each(t, func(t *testing.T, rt *final.Runtime) {
		runtimetest.Run(t, rt, func(co *future.Co) {
			var set final.JoinSet[*resource]
			var result, waiting, fresh resource
			finished := final.Spawn(co, value(&result))
			until(co, finished.Done)
			set.Add(finished)
			assert.Panics(t, func() { set.Add(finished) })
			set.Spawn(co, future.OnDrop(future.Map(runtimetest.Never(), func(struct{}) *resource { return nil }), waiting.Drop))

			set.Drop()
			require.Zero(t, set.Len())
			assert.EqualValues(t, 1, result.drops.Load())
			until(co, func() bool { return waiting.drops.Load() == 1 })

			set.Spawn(co, value(&fresh))
			assert.Same(t, &fresh, future.Await(co, set.Next()).Value)
		})
	})
}

func TestReapWaitsWhileTheSetIsEmpty(t *testing.T) {
	runtimetest.Run(t, runtimetest.Paused(t), func(co *future.Co) {
		var set final.JoinSet[int]
		_, err := future.Try(co, timer.TryTimeout(time.Hour, set.Reap()))
		assert.ErrorIs(t, err, context.DeadlineExceeded)

		reaped := future.Case(set.Reap())
		future.Await(co, future.All(reaped, future.Case(future.Do(func(co *future.Co) { set.Spawn(co, add(1, 2, time.Second)) }))))
		assert.Equal(t, future.Ok(3), reaped.Value)
	})
}

func TestDrainAbortsAtItsDeadlineAndLosesNoResult(t *testing.T) {
	runtimetest.Run(t, runtimetest.Paused(t), func(co *future.Co) {
		var set final.JoinSet[int]
		began, unwound := timer.Now(co), false
		set.Spawn(co, future.OnDrop(add(9, 0, time.Hour), func() { unwound = true }))
		set.Spawn(co, add(2, 0, 3*time.Second))
		set.Spawn(co, add(1, 0, time.Second))

		_, err := future.Try(co, timer.Timeout(2*time.Second, set.Drain(time.Minute)))
		require.ErrorIs(t, err, context.DeadlineExceeded)
		require.Equal(t, 3, set.Len())

		results := future.Await(co, set.Drain(5*time.Second))
		assert.Equal(t, []future.Result[int]{future.Ok(1), future.Ok(2), future.Fail[int](final.ErrCanceled)}, results)
		assert.True(t, unwound)
		assert.Equal(t, 7*time.Second, timer.Now(co).Sub(began))

		set.Spawn(co, add(4, 0, time.Second))
		assert.Equal(t, []future.Result[int]{future.Ok(4)}, future.Await(co, set.Drain(time.Hour)))
		assert.Empty(t, future.Await(co, set.Drain(time.Hour)))
		assert.Equal(t, 8*time.Second, timer.Now(co).Sub(began))
	})
}

func TestDrainEndsEveryTaskThoughTheSetWasJustDropped(t *testing.T) {
	runtimetest.Each(t, func(t *testing.T, rt *final.Runtime) {
		runtimetest.Run(t, rt, func(co *future.Co) {
			var set final.JoinSet[struct{}]
			for range 200 {
				for range 20 {
					set.Spawn(co, future.Yield())
				}
				set.Drop()
				for range 10 {
					set.Spawn(co, runtimetest.Never())
				}
				results := future.Await(co, set.Drain(0))
				require.Len(t, results, 10)
				for _, r := range results {
					require.ErrorIs(t, r.Err, final.ErrCanceled)
				}
			}
		})
	})
}

func TestDrainAndReapAreCharged(t *testing.T) {
	var set final.JoinSet[int]
	drain, reap := futuretest.New(set.Drain(time.Second)), futuretest.New(set.Reap())
	drain.PollBudget(0)
	reap.PollBudget(0)
	assert.True(t, drain.Woken() && reap.Woken())
	_, ready := drain.PollBudget(1)
	assert.True(t, ready)
}
