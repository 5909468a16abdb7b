package scheduler

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/edo/edo/final/internal/clock"
	"github.com/edo/edo/final/internal/wake"
)

func TestWaitsUnderAMillisecondNeitherEndEarlyNorSpin(t *testing.T) {
	for _, io := range []bool{true, false} {
		s, err := assemble(Options{Workers: 1, IO: io, Time: true})
		require.NoError(t, err)
		cx := s.newContext(nil)
		cx.Waker = wake.NewRelay(func(*wake.Context) {})

		const waits, delay = 50, 300 * time.Microsecond
		turns := 0
		for range waits {
			start, alarm := time.Now(), clock.After(delay)
			for !alarm.Poll(cx.Clock, cx.Base()) {
				s.driver.turn(s.driver.timeout(), leastEvents, nil)
				turns++
			}
			assert.GreaterOrEqual(t, time.Since(start), delay)
		}
		assert.LessOrEqual(t, turns, 2*waits, "a cascade or a signal may cost a turn, but a spin costs hundreds")
		<-s.Shutdown()
	}
}

func TestCrowdOfDeadlinesSharesItsWaits(t *testing.T) {
	s, err := assemble(Options{Workers: 1, IO: true, Time: true})
	require.NoError(t, err)
	defer func() { <-s.Shutdown() }()
	cx := s.newContext(nil)
	cx.Waker = wake.NewRelay(func(*wake.Context) {})

	const span, apart = 50 * time.Millisecond, 10 * time.Microsecond
	first := cx.Clock.Now().Add(span)
	for d := time.Duration(0); d < span; d += apart {
		new(clock.Until(first.Add(d))).Poll(cx.Clock, cx.Base())
	}
	waits := 0
	for cx.Clock.Len() > 0 {
		timeout := s.driver.timeout()
		if timeout > 0 {
			waits++
		}
		s.driver.turn(timeout, leastEvents, nil)
	}
	assert.LessOrEqual(t, waits, int(2*span/time.Millisecond), "a wait for each tick would make hundreds")
}
