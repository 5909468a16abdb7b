package scratch_test

import (
	"testing"
	"time"
	"weak"

	"github.com/stretchr/testify/require"

	future "github.com/edo/edo/chapters/01-future"
	"github.com/edo/edo/internal/kit/harness"
	"github.com/edo/edo/internal/kit/rawsock"
	"github.com/edo/edo/internal/kit/socktest"
	"github.com/edo/edo/projects/scratch"
)

const neverReadable = "a byte arrived, and Readable never ended"

func TestScratch_04_ReadableWaitsForData(t *testing.T) {
	harness.Run(t, func(t *testing.T) {
		for _, workers := range []int{1, 3} {
			rt := scratch.New(workers)
			start(rt, rt.Sleep(time.Hour))
			ours, peer := socktest.Pair(t)
			for range 2 {
				readable := start(rt, whenParked(func() future.Future[error] { return rt.Readable(ours) }))
				awaitParked()
				require.Zero(t, len(readable), "Readable was Ready with nothing to read")
				send(t, peer)
				require.NoError(t, await(readable, "a Readable began while the runtime was already waiting. Then "+neverReadable))
				require.NoError(t, await(start(rt, rt.Readable(ours)), "a byte was still unread, and a second Readable never ended"))
				drain(t, ours)
			}
		}
	})
}

func TestScratch_04_EachDirectionWaitsByItself(t *testing.T) {
	harness.Run(t, func(t *testing.T) {
		rt := scratch.New(2)
		ours, peer := socktest.Pair(t)
		require.NoError(t, await(start(rt, rt.Writable(ours)), "a new socket has room, and Writable never ended"))
		fill(t, ours)
		readable, writable := start(rt, rt.Readable(ours)), start(rt, rt.Writable(ours))
		send(t, peer)
		require.NoError(t, await(readable, "one socket had a Readable and a Writable. Then "+neverReadable))
		awaitParked()
		require.Zero(t, len(writable), "Writable was Ready with no room to write")
		drain(t, peer)
		require.NoError(t, await(writable, "one socket had a Readable and a Writable. Room was made, and Writable never ended"))
	})
}

func TestScratch_04_AHangUpEndsBothWaits(t *testing.T) {
	harness.Run(t, func(t *testing.T) {
		rt := scratch.New(1)
		empty, sender := oneWay(t)
		receiver, full := oneWay(t)
		fill(t, full)
		readable, writable := start(rt, rt.Readable(empty)), start(rt, rt.Writable(full))
		require.NoError(t, rawsock.Close(sender))
		require.NoError(t, await(readable, "the other end hung up, and Readable never ended"), "a hang-up is not an error of the wait")
		require.NoError(t, rawsock.Close(receiver))
		require.NoError(t, await(writable, "there was no room to write. Then the other end hung up, and Writable never ended"), "a hang-up is not an error of the wait")
		awaitParked()
	})
}

func TestScratch_04_ADescriptorThatIsNotOpenIsAnError(t *testing.T) {
	harness.Run(t, func(t *testing.T) {
		rt := scratch.New(1)
		for _, fd := range []int{-1, 200_000} {
			require.Error(t, await(start(rt, rt.Readable(fd)), "Readable of a descriptor that is not open never ended"), "descriptor %d is not open", fd)
		}
	})
}

func TestScratch_04_ADroppedWaitIsForgotten(t *testing.T) {
	harness.Run(t, func(t *testing.T) {
		rt := scratch.New(1)
		var wakers []weak.Pointer[bell]
		var open []int
		for range 20 {
			ours, peer := socktest.Pair(t)
			readable, waker := rt.Readable(ours), newBell()
			pollWith(rt, readable, waker)
			future.Drop(readable)
			future.Drop(readable)
			wakers, open = append(wakers, weak.Make(waker)), append(open, ours, peer)
		}
		awaitCollected(wakers, 2, "20 Readables were dropped, and the runtime still holds their wakers")
		for _, fd := range open {
			require.NoError(t, rawsock.Close(fd), "the runtime must not close the caller's descriptor")
		}

		ours, peer := socktest.Pair(t) // with numbers that the runtime has seen before
		readable, latest := rt.Readable(ours), newBell()
		for _, waker := range []*bell{newBell(), latest} {
			require.False(t, pollWith(rt, readable, waker), "a new socket has the number of a closed one, and Readable was Ready with nothing to read")
		}
		send(t, peer)
		await(latest.rung, "a new socket has the number of a closed one, and its Readable was polled with two wakers. A byte arrived, and the latest waker was never woken")
	})
}

func TestScratch_04_AWaitIsNotAGoroutine(t *testing.T) {
	harness.Run(t, func(t *testing.T) {
		limitGoroutines(t, 2, "A goroutine for each wait works, but it costs a thread for each socket. Ask the kernel about all of them in one call.", func() {
			rt := scratch.New(2)
			waits := map[int]<-chan error{}
			for range 50 {
				ours, peer := socktest.Pair(t)
				waits[peer] = start(rt, rt.Readable(ours))
			}
			for peer, readable := range waits {
				send(t, peer)
				require.NoError(t, await(readable, "50 sockets were waiting. Then "+neverReadable))
			}
		})
	})
}

func TestScratch_04_ADroppedWaitLetsTheSocketClose(t *testing.T) {
	harness.Run(t, func(t *testing.T) {
		rt := scratch.New(1)
		ours, peer := socktest.Pair(t)
		readable := rt.Readable(ours)
		pollWith(rt, readable, newBell())
		awaitParked()
		future.Drop(readable)
		require.NoError(t, rawsock.Close(ours))
		harness.IfStuck("a Readable was dropped and its socket was closed, but the peer never saw the hang-up. A call of poll(2) that still waits for a socket keeps it open")
		for ; ; pause() {
			if n, _ := rawsock.Read(peer, make([]byte, 1)); n == 0 {
				return
			}
		}
	})
}

func TestScratch_04_ARuntimeWithSocketsRests(t *testing.T) {
	harness.Run(t, func(t *testing.T) {
		rt := scratch.New(1)
		unread, peer := socktest.Pair(t) // stays ready, but nobody waits for it any more
		readable := start(rt, rt.Readable(unread))
		send(t, peer)
		require.NoError(t, await(readable, neverReadable))
		start(rt, rt.Readable(peer))
		awaitQuiet()
		awaitNoTimeLimit()
		await(start(rt, rt.Sleep(20*time.Millisecond)), "while a socket was waiting, "+neverWoke)
	})
}

// The explorer cannot follow a thread into the kernel, so this test can only try
// often. A runtime that passes it may still have the fault.
func TestScratch_04_AWakeOnTheWayIntoTheKernelIsNotLost(t *testing.T) {
	harness.Run(t, func(t *testing.T) {
		rt := scratch.New(1)
		ours, _ := socktest.Pair(t)
		start(rt, rt.Readable(ours))
		wakers := make(chan future.Waker, 1)
		rt.Spawn(nil, task(func(cx *future.Context) poll {
			wakers <- cx.Waker()
			return pending()
		}))
		harness.IfStuck("a wake was lost: it came while the worker was in the kernel, or on its way there")
		for range 1000 {
			(<-wakers).Wake()
		}
	})
}
