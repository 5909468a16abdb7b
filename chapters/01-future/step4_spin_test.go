package future_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	future "github.com/edo/edo/chapters/01-future"
	"github.com/edo/edo/internal/kit/harness"
	"github.com/edo/edo/internal/kit/probe"
)

// A probe.Script is a future that is Pending a set number of times and then
// Ready. It fails the test by itself if it is polled after that.

func TestStep1_04_SpinPollsUntilReady(t *testing.T) {
	harness.RunVirtual(t, func(t *testing.T) {
		harness.IfStuck("Spin did not return. It has to keep polling, woken or not, and stop at the first Ready.")
		for _, pendings := range []int{0, 1, 5000} {
			f := probe.NewScript(t, "The future", pendings, 7+pendings)
			f.Silent = true
			got := future.Spin(f)
			require.Equal(t, pendings+1, f.Polls(), "Spin gave up while the future was still Pending. The numbers show how many polls the future needed, and how many it got.")
			require.Equal(t, 7+pendings, got, "Spin did not return the value that came with Ready.")
		}
	})
}

func TestStep1_04_SpinNeverPauses(t *testing.T) {
	harness.RunVirtual(t, func(t *testing.T) {
		start := time.Now()
		future.Spin(probe.NewScript(t, "The future", 3, "done"))
		paused := time.Since(start)
		require.True(t, paused == 0, "Spin paused for %v between polls. Any pause is a guess, and makes the answer late; chapter 3 has the real solution.", paused)
	})
}

func TestStep1_04_SpinHandsOverANoWaker(t *testing.T) {
	harness.RunVirtual(t, func(t *testing.T) {
		f := probe.NewScript(t, "The future", 2, "done")
		future.Spin(f)
		for _, cx := range f.Contexts() {
			switch cx.Waker().(type) {
			case future.NoWaker, *future.NoWaker:
			default:
				t.Fatalf("The future's waker was a %T. Spin polls again whatever happens, so a NoWaker is all that it needs.", cx.Waker())
			}
		}
	})
}
