package reactor

import (
	"net"
	"slices"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/edo/edo/final/internal/idle"
	"github.com/edo/edo/final/internal/poller"
	"github.com/edo/edo/final/internal/runtimetest/sockettest"
	"github.com/edo/edo/final/internal/sys"
	"github.com/edo/edo/final/internal/wake"
)

// pair returns a registered socket, and the bare descriptor of its other end.
func pair(t *testing.T) (r *Reactor, s *Source, peer int) {
	r, err := New()
	require.NoError(t, err)
	t.Cleanup(r.Close)
	near, far := sockettest.Pair(t)
	t.Cleanup(func() { sys.Close(far) })
	s, err = r.Register(near)
	require.NoError(t, err)
	return r, s, far
}

func newContext() *wake.Context {
	return &wake.Context{Budget: 10, Waker: wake.NewRelay(func(*wake.Context) {})}
}

func read(fd int) (short bool, err error) {
	n, err := sys.Read(fd, make([]byte, 8))
	return 0 < n && n < 8, err
}

func mustWait(t *testing.T, op *Op, cx *wake.Context) {
	t.Helper()
	done, err := op.Poll(cx, read)
	require.NoError(t, err)
	require.False(t, done)
}

func send(t *testing.T, fd int) {
	_, err := sys.Write(fd, []byte{1})
	require.NoError(t, err)
}

func TestClearKeepsANewerEventHoweverManyThereWere(t *testing.T) {
	for _, events := range []int{0, 1, 1 << 8, 1 << 15, 1 << 16} {
		var r Readiness
		r.Set(poller.Read | poller.Write)
		seen := r.Load()
		for range events {
			r.Set(poller.Read)
		}
		r.Clear(seen, poller.Read)
		assert.Equal(t, events > 0, r.Load().Has(poller.Read), "after %d events", events)
		assert.True(t, r.Load().Has(poller.Write))
	}
}

func TestDataBetweenEAGAINAndTheClearIsNotLost(t *testing.T) {
	r, s, peer := pair(t)
	op, cx, sent := s.Reading(), newContext(), false
	done, err := op.Poll(cx, func(fd int) (bool, error) {
		short, err := read(fd)
		if !sent {
			sent = true
			send(t, peer)
			for range 300 {
				r.Turn(0, 64, nil)
			}
		}
		return short, err
	})
	if !done { // poll(2) and AFD report it only now, once they have been asked to
		require.Len(t, r.Turn(time.Minute, 64, nil), 1)
		done, err = op.Poll(cx, read)
	}
	assert.True(t, done)
	assert.NoError(t, err)
}

func TestEventWakesEveryWaiterThatWasNotDropped(t *testing.T) {
	r, s, peer := pair(t)
	ops := []Op{s.Reading(), s.Reading(), s.Reading()}
	stale, shared, other := newContext(), newContext(), newContext()
	mustWait(t, &ops[0], shared)
	mustWait(t, &ops[1], shared)
	mustWait(t, &ops[2], stale)
	mustWait(t, &ops[2], other)
	ops[0].Drop()
	assert.Equal(t, 10, shared.Budget, "waiting is free")
	assert.Empty(t, r.Turn(0, 64, nil))

	send(t, peer)
	woken := r.Turn(time.Minute, 64, nil)
	require.Len(t, woken, 2)
	assert.Same(t, shared.Waker, woken[0])
	assert.Same(t, other.Waker, woken[1])
}

func TestWaitersKeepTheirOrderWhicheverLeave(t *testing.T) {
	const count = 4
	_, s, _ := pair(t)
	for leaving := range 1 << count {
		s.readiness.Clear(s.readiness.Load(), poller.Read)
		var ops [count]Op
		var staying []*wake.Waker
		for i := range ops {
			ops[i] = s.Reading()
			mustWait(t, &ops[i], newContext())
		}
		for i := range ops {
			if leaving>>i&1 == 1 {
				ops[i].Drop()
			} else {
				staying = append(staying, ops[i].waker)
			}
		}
		assert.True(t, slices.Equal(staying, s.becameReady(poller.Read, nil)), "leaving: %04b", leaving)
	}
}

// The links of all other waiters are cut, so a walk along them would fail. So the
// cost of a drop, or of an event for writers, does not grow with the number of readers.
func TestLeavingTouchesOnlyTheNeighbours(t *testing.T) {
	_, s, _ := pair(t)
	ops := make([]Op, 9)
	for i := range ops {
		ops[i] = s.Reading()
		mustWait(t, &ops[i], newContext())
	}
	for _, far := range []int{0, 1, 2, 6, 7, 8} {
		ops[far].prev, ops[far].next = nil, nil
	}
	ops[4].Drop()
	assert.Empty(t, s.becameReady(poller.Write, nil))
	assert.Same(t, &ops[5], ops[3].next)
	assert.Same(t, &ops[3], ops[5].prev)
	s.readers = waiters{} // Close would walk them
}

func TestEndOfStreamBehindAShortReadIsSeen(t *testing.T) {
	r, s, peer := pair(t)
	op, cx := s.Reading(), newContext()
	mustWait(t, &op, cx)
	send(t, peer)
	require.NoError(t, sys.CloseWrite(peer))
	require.Len(t, r.Turn(time.Minute, 64, nil), 1)
	for reads := 0; reads < 2; { // the byte, and the end
		if done, err := op.Poll(cx, read); done {
			require.NoError(t, err)
			reads++
		} else {
			require.Len(t, r.Turn(time.Minute, 64, nil), 1)
		}
	}
}

func TestCloseWakesWaitersAndFreesTheRecord(t *testing.T) {
	r, s, _ := pair(t)
	wakes := 0
	op, cx := s.Reading(), newContext()
	cx.Waker = wake.NewRelay(func(*wake.Context) { wakes++ })
	mustWait(t, &op, cx)

	require.NoError(t, s.Close())
	assert.Equal(t, 1, wakes)
	_, err := op.Poll(cx, read)
	assert.ErrorIs(t, err, net.ErrClosed)
	assert.Zero(t, r.Len())
	assert.EqualValues(t, 1, r.records[s.index].generation)
}

func TestInterruptBeforeATurnEndsItsWait(t *testing.T) {
	r, _, _ := pair(t)
	r.Turn(0, 64, nil)
	for range 3 {
		r.Interrupt()
		assert.Empty(t, r.Turn(wake.Forever, 64, nil))
	}
}

// Rounding a timeout down would have the driver spin until the deadline.
func TestWaitsUnderAMillisecondTakeOneCallEach(t *testing.T) {
	r, _, _ := pair(t)
	turns := 0
	for range 20 {
		for deadline := time.Now().Add(300 * time.Microsecond); time.Now().Before(deadline); turns++ {
			r.Turn(max(time.Until(deadline), 0), 64, nil)
		}
	}
	assert.LessOrEqual(t, turns, 40, "a signal may end a few waits early")
}

// A parked worker calls Turn through its seat.
func TestBrokenPollerPanicsWithItsOwnError(t *testing.T) {
	r, err := New()
	require.NoError(t, err)
	r.poller.Close()
	seat := idle.NewSeat(&struct {
		sync.Mutex
		*Reactor
	}{Reactor: r})
	defer func() {
		err, _ := recover().(error)
		assert.ErrorIs(t, err, sockettest.EBADF)
		assert.ErrorContains(t, err, "the poller is broken")
	}()
	seat.Park(func() { r.Turn(time.Minute, 64, nil) })
}
