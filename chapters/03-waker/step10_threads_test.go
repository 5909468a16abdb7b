package waker

import (
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/edo/edo/internal/kit/harness"
	"github.com/edo/edo/internal/kit/probe"
)

// The explorer's threads take turns, so the race detector finds nothing there. These do not.
func TestStep3_10_OnRealThreads(t *testing.T) {
	harness.Run(t, func(t *testing.T) {
		for range 50 {
			c := NewChannel[int](1)
			cx, w := probe.NewContext()
			received := make(chan bool)
			go func() { received <- isReady(c.pollRecv(cx)) }()
			// A sleep lets the receiver go first. A channel would too, but it would hide a race.
			time.Sleep(200 * time.Microsecond)
			c.pollSend(newContext(), 7)
			require.True(t, <-received || w.Wakes() > 0, "A value was sent, and the receiver neither got it nor was woken.")
		}
	})
}
