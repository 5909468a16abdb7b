package final_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/edo/edo/final"
	"github.com/edo/edo/final/future"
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
