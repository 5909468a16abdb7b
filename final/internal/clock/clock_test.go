package clock

import (
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/edo/edo/final/internal/wake"
	"github.com/edo/edo/final/internal/wheel"
)

func TestPausedClockRoundsDeadlinesUpToAMillisecond(t *testing.T) {
	c := New(1, true, func() {})
	start := c.Now()
	var inOrderOfSetting []*wake.Waker
	for _, d := range []time.Duration{time.Millisecond, 500 * time.Microsecond, 1} {
		cx := &wake.Context{Waker: new(wake.Waker)}
		require.False(t, new(After(d)).Poll(c, cx))
		inOrderOfSetting = append(inOrderOfSetting, cx.Waker)
	}
	c.Advance(c.Timeout())
	require.Equal(t, start.Add(time.Millisecond), c.Now())
	require.True(t, slices.Equal(inOrderOfSetting, c.Expire(nil)))
}

func TestWheelsHoldTheLastInstant(t *testing.T) {
	require.Less(t, Never.ceil(), int64(wheel.MaxTick))
}

func TestDriverHearsOfTheEarliestTimerOfAnyWorker(t *testing.T) {
	const workers = maxShards + 2
	for pair := range workers * workers {
		interrupts := 0
		c := New(workers, true, func() { interrupts++ })
		c.pausedAt.Store(0)
		set := func(worker int, d time.Duration) *wake.Waker {
			cx := &wake.Context{Worker: worker, Waker: new(wake.Waker)}
			require.False(t, new(After(d)).Poll(c, cx))
			return cx.Waker
		}

		require.Equal(t, wake.Forever, c.Timeout())
		far := set(pair/workers, 50*time.Millisecond)
		require.Equal(t, 1, interrupts)
		require.Equal(t, 50*time.Millisecond, c.Timeout())
		near := set(pair%workers, 5*time.Millisecond)
		require.Equal(t, 2, interrupts)
		require.Equal(t, 5*time.Millisecond, c.Timeout())

		for _, due := range []*wake.Waker{near, far} {
			c.Advance(c.Timeout())
			woken := c.Expire(nil)
			require.Len(t, woken, 1)
			require.Same(t, due, woken[0])
		}
		require.Zero(t, c.Len())
	}
}
