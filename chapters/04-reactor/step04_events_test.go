package reactor

import (
	"strings"
	"testing"
	"time"

	waker "github.com/edo/edo/chapters/03-waker"
	"github.com/edo/edo/internal/kit/harness"
	"github.com/edo/edo/internal/kit/socktest"
	"github.com/stretchr/testify/require"
)

// look is a wait that must not sleep. It returns the events by token.
func look(t *testing.T, p *poller) map[Token]string {
	t.Helper()
	harness.IfStuck("A wait with a zero timeout did not come back. It must return at once, with whatever there is.")
	events, err := p.wait(0)
	require.NoError(t, err, "wait failed, though nothing is wrong.")
	found := map[Token]string{}
	for _, event := range events {
		require.True(t, event.Token != bellToken, "wait returned the bell's event. The bell only ends the wait: no socket has its token.")
		require.True(t, event.Ready != 0, "wait returned an empty Event, which is ready for nothing.\n"+ifEmpty)
		require.True(t, found[event.Token] == "", "wait returned the token %+v twice. One entry makes one Event.", event.Token)
		found[event.Token] = named(event.Ready)
	}
	return found
}

func TestStep4_04_EachReadySocketGivesOneEvent(t *testing.T) {
	harness.Run(t, func(t *testing.T) {
		p := newPoller(t)
		require.Empty(t, look(t, p), "wait returned events, though no socket is watched. Only what the kernel filled in this time is an event.")

		quiet, talking := Token{Index: 5, Generation: 1}, Token{Index: 9, Generation: 2}
		first, firstPeer := socktest.Pair(t)
		second, secondPeer := socktest.Pair(t)
		socktest.Send(t, secondPeer, second, "hello")
		p.interrupt() // so that the bell comes before the sockets
		require.NoError(t, p.add(first, quiet))
		require.NoError(t, p.add(second, talking))
		found := look(t, p)
		require.True(t, len(found) == 2, "The bell rang and two sockets have room, but wait gave events for %d. It must give each socket's whole token and its directions.\nDoes it stop at the bell's entry? The entries after that one are events too, and the kernel will not repeat them.\n%s", len(found), ifMissed)
		require.Equal(t, map[Token]string{quiet: named(Writable), talking: named(both)}, found,
			"Two sockets have room, and one of them has data. wait must give each socket's whole token, with its Generation, and its directions.")

		require.True(t, len(look(t, p)) == 0, "Nothing has changed, and wait reported a socket again. If an old event can end a wait, the reactor never sleeps.\n"+ifRepeated)

		socktest.Send(t, firstPeer, first, "hello")
		found = look(t, p)
		require.True(t, strings.Contains(found[quiet], named(Readable)), "Data arrived, and wait did not report its socket as Readable.\n"+ifMissed)
		require.True(t, len(found) == 1, "Data arrived on one socket, and wait reported others too.\n"+ifRepeated)
	})
}

func TestStep4_04_TheZeroTokenIsASocket(t *testing.T) {
	harness.Run(t, func(t *testing.T) {
		p := newPoller(t)
		fd, _ := socktest.Pair(t)
		require.NoError(t, p.add(fd, Token{}))
		require.Equal(t, map[Token]string{{}: named(Writable)}, look(t, p),
			"wait did not report the socket whose token is {0, 0}. That is the first socket's token in every program. Only bellToken is the bell's.")
	})
}

func TestStep4_04_TheBellEndsAWaitAndIsSilenced(t *testing.T) {
	harness.Run(t, func(t *testing.T) {
		p := newPoller(t)
		p.interrupt()
		harness.IfStuck("The bell was rung before the wait began, and the wait did not end. An early Unpark would be lost.")
		events, err := p.wait(waker.Forever)
		require.NoError(t, err, "A ring of the bell is not an error.")
		require.Empty(t, events, "Only the bell rang, and wait returned an event.")
		require.False(t, socktest.Readable(p.bell.fd), "wait left the bell ringing. Every later wait would end at once, and the reactor would spin.")
	})
}

func TestStep4_04_AShortWaitIsStillAWait(t *testing.T) {
	harness.Run(t, func(t *testing.T) {
		p := newPoller(t)
		harness.IfStuck("A wait of under a millisecond did not end. Is the timeout passed on to the kernel, in milliseconds?")
		const timeout, tries = 900 * time.Microsecond, 10
		early := 0
		for range tries {
			start := time.Now()
			_, err := p.wait(timeout)
			require.NoError(t, err, "A wait that runs out of time is not an error.")
			if time.Since(start) < timeout {
				early++
			}
		}
		// A busy machine only makes a wait longer. A stray signal may shorten one.
		require.True(t, early < tries/2, "Waits of under a millisecond came back early, with no event. A timeout that is rounded down to zero turns sleeping into spinning.")
	})
}

func TestStep4_04_AZeroTimeoutDoesNotSleep(t *testing.T) {
	harness.Run(t, func(t *testing.T) {
		p := newPoller(t)
		// A busy machine makes some waits long, but not all. A stray signal may shorten one.
		quick := 0
		for range 100 {
			start := time.Now()
			if look(t, p); time.Since(start) < time.Millisecond {
				quick++
			}
		}
		require.True(t, quick >= 20, "A wait with a zero timeout slept for a millisecond. A busy executor makes such a wait very often, and has tasks to run.\nmilliseconds rounds a timeout up, and leaves zero as it is.")
	})
}
