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
