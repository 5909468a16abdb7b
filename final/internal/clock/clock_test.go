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
	require.Zero(t, time.Duration(New(1, true, nil).Now())%time.Millisecond)
	for _, age := range []time.Duration{0, 63 * time.Millisecond, 68 * time.Millisecond, time.Hour} {
		c := New(1, true, func() {})
		c.pausedAt.Store(int64(age))
		var inOrderOfSetting, woken []*wake.Waker
		for _, d := range []time.Duration{time.Millisecond, 500 * time.Microsecond, 1} {
			cx := &wake.Context{Waker: new(wake.Waker)}
			require.False(t, new(After(d)).Poll(c, cx))
			inOrderOfSetting = append(inOrderOfSetting, cx.Waker)
		}
		for len(woken) == 0 { // a turn may only cascade
			c.Advance(c.Timeout())
			woken = c.Expire(nil)
		}
		require.Equal(t, Instant(age+time.Millisecond), c.Now())
		require.True(t, slices.Equal(inOrderOfSetting, woken))
	}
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
