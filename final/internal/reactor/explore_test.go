//go:build explore

package reactor

import (
	"math"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/edo/edo/final/internal/poller"
	"github.com/edo/edo/final/internal/sys"
	"github.com/edo/edo/final/internal/wake"
	"github.com/edo/edo/internal/kit/explore"
)

func TestExploreClearKeepsWhatItDidNotSee(t *testing.T) {
	explore.Check(t, explore.Options{Preemptions: 3}, func(s *explore.Scenario) {
		var r Readiness
		r.Set(poller.Read)
		seen := r.Load()
		s.Go("reader", func() { r.Clear(seen, poller.Read) })
		s.Go("driver", func() { r.Set(poller.Read) })
		s.Go("closer", func() { r.Set(poller.Hangup) })
		s.Wait()
		if now := r.Load(); !now.Has(poller.Read) || !now.Has(poller.Hangup) {
			s.Failf("an event was erased")
		}
	})
}

// The kernel is a count of unread bytes, with one event for each that arrives.
func TestExploreReaderGetsEveryByte(t *testing.T) {
	r, err := New()
	require.NoError(t, err)
	defer r.Close()

	explore.Check(t, explore.Options{Preemptions: 3}, func(s *explore.Scenario) {
		const total = 2
		var unread atomic.Int32
		source := &Source{reactor: r, fd: -1}
		source.readiness.Set(poller.Read)

		s.OnDeadlock("the reader sleeps, though there are bytes to read")
		s.Go("driver", func() {
			for range total {
				unread.Add(1)
				for _, waiting := range source.becameReady(poller.Read, nil) {
					waiting.Wake(nil)
				}
			}
		})

		op, got := source.Reading(), int32(0)
		for got < total {
			var woken sync.WaitGroup
			woken.Add(1)
			cx := &wake.Context{Budget: math.MaxInt, Waker: wake.NewRelay(func(*wake.Context) { woken.Done() })}
			done, _ := op.Poll(cx, func(int) (short bool, err error) {
				n := unread.Swap(0)
				if got += n; n == 0 {
					return false, sys.EAGAIN
				}
				return true, nil
			})
			if !done {
				woken.Wait()
			}
		}
	})
}
