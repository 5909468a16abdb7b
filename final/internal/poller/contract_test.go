package poller

import (
	"io"
	"net"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/edo/edo/final/internal/wake"
)

// These tests hold every back end to what backEnd promises, and to no more.

const patience = 20 * time.Second

func newPoller(t *testing.T) *Poller {
	p, err := New()
	require.NoError(t, err)
	t.Cleanup(p.Close)
	return p
}

// A link is a TCP connection whose near end a poller watches.
type link struct {
	near, far *net.TCPConn
	fd        int
	token     Token
}

func newLink(t *testing.T, p *Poller, index int32) *link {
	listener, err := net.ListenTCP("tcp", &net.TCPAddr{IP: net.IPv4(127, 0, 0, 1)})
	require.NoError(t, err)
	defer listener.Close()
	l := &link{token: Token{Index: index, Generation: 1<<30 + index}}
	l.near, err = net.DialTCP("tcp", nil, listener.Addr().(*net.TCPAddr))
	require.NoError(t, err)
	l.far, err = listener.AcceptTCP()
	require.NoError(t, err)
	raw, err := l.near.SyscallConn()
	require.NoError(t, err)
	require.NoError(t, raw.Control(func(fd uintptr) { l.fd = int(fd) }))
	require.NoError(t, p.Add(l.fd, l.token))
	t.Cleanup(func() {
		p.Remove(l.fd)
		l.near.Close()
		l.far.Close()
	})
	return l
}

func (l *link) send(t *testing.T) {
	_, err := l.far.Write([]byte{1})
	assert.NoError(t, err)
}

func (l *link) receive(t *testing.T) {
	_, err := io.ReadFull(l.near, make([]byte, 1))
	require.NoError(t, err)
}

// await waits until events with token have reported all of want, and returns all
// that they reported.
func await(t *testing.T, p *Poller, token Token, want Ready) (got Ready) {
	t.Helper()
	for deadline := time.Now().Add(patience); got&want != want; {
		require.True(t, time.Now().Before(deadline), "want events for %04b, got %04b", want, got)
		events, err := p.Wait(patience, 64)
		require.NoError(t, err)
		for _, event := range events {
			require.Equal(t, token, event.Token)
			got |= event.Ready
		}
	}
	return got
}

// settle returns the events of the next 30 ms. The poller must sleep for most of them.
func settle(t *testing.T, p *Poller) (all []Event) {
	t.Helper()
	for waits, deadline := 0, time.Now().Add(30*time.Millisecond); time.Now().Before(deadline); waits++ {
		require.Less(t, waits, 20, "Wait does not block")
		events, err := p.Wait(max(time.Until(deadline), 0), 64)
		require.NoError(t, err)
		all = append(all, events...)
	}
	return all
}

// waitIn returns a channel that gets the error of one Wait.
func waitIn(p *Poller, timeout time.Duration) <-chan error {
	done := make(chan error, 1)
	go func() {
		_, err := p.Wait(timeout, 64)
		done <- err
	}()
	return done
}

func mustEnd(t *testing.T, wait <-chan error) {
	t.Helper()
	select {
	case err := <-wait:
		require.NoError(t, err)
	case <-time.After(patience):
		t.Fatal("Wait is still waiting")
	}
}

func TestEachArrivalIsReportedAndThenThePollerSleeps(t *testing.T) {
	p := newPoller(t)
	l := newLink(t, p, 3)
	for range 3 {
		p.Rearm(l.fd, Read)
		settle(t, p)
		l.send(t)
		assert.Zero(t, await(t, p, l.token, Read)&Hangup)
		settle(t, p) // though the byte is still there
		l.receive(t)
	}
}

func TestBytesThatCameBeforeRearmAreReported(t *testing.T) {
	p := newPoller(t)
	l := newLink(t, p, 0)
	l.send(t)
	p.Rearm(l.fd, Read)
	await(t, p, l.token, Read)
}

func TestRoomToWriteIsReportedAndTheReaderStaysArmed(t *testing.T) {
	p := newPoller(t)
	l := newLink(t, p, 0)
	p.Rearm(l.fd, Read)
	p.Rearm(l.fd, Write)
	await(t, p, l.token, Write)
	settle(t, p) // though there is still room
	l.send(t)
	await(t, p, l.token, Read)
}

func TestRearmReachesAWaitInProgress(t *testing.T) {
	p := newPoller(t)
	l := newLink(t, p, 0)
	settle(t, p)
	began := time.Now()
	time.AfterFunc(10*time.Millisecond, func() {
		p.Rearm(l.fd, Read)
		l.send(t)
	})
	await(t, p, l.token, Read)
	assert.Less(t, time.Since(began), patience)
}

// A reader that finds fewer bytes than it asked for waits for the next event, unless
// it was told of a hang-up.
func TestEndOfStreamBehindBytesIsNotLost(t *testing.T) {
	p := newPoller(t)
	l := newLink(t, p, 0)
	p.Rearm(l.fd, Read)
	l.send(t)
	require.NoError(t, l.far.CloseWrite())
	if await(t, p, l.token, Read)&Hangup == 0 {
		l.receive(t)
		p.Rearm(l.fd, Read)
		await(t, p, l.token, Read)
	}
	settle(t, p)
}

func TestResetWakesReaderAndWriter(t *testing.T) {
	p := newPoller(t)
	l := newLink(t, p, 0)
	settle(t, p)
	require.NoError(t, l.far.SetLinger(0))
	require.NoError(t, l.far.Close())
	_, err := l.near.Read(make([]byte, 1))
	require.Error(t, err)
	p.Rearm(l.fd, Read)
	p.Rearm(l.fd, Write)
	await(t, p, l.token, Read|Write)
	settle(t, p)
}

func TestRemovedDescriptorIsSilentUntilItIsAddedAgain(t *testing.T) {
	p := newPoller(t)
	l := newLink(t, p, 0)
	p.Rearm(l.fd, Read)
	settle(t, p)
	p.Remove(l.fd)
	settle(t, p)
	l.send(t)
	assert.Empty(t, settle(t, p))

	l.token.Generation++
	require.NoError(t, p.Add(l.fd, l.token))
	p.Rearm(l.fd, Read)
	await(t, p, l.token, Read)
}

func TestEventsForWhichThereIsNoRoomAreKept(t *testing.T) {
	p := newPoller(t)
	unheard := map[Token]*link{}
	for i := range int32(10) {
		l := newLink(t, p, i)
		p.Rearm(l.fd, Read)
		unheard[l.token] = l
	}
	settle(t, p)
	for _, l := range unheard {
		l.send(t)
	}
	for deadline := time.Now().Add(patience); len(unheard) > 0; {
		require.True(t, time.Now().Before(deadline), "%d were never reported", len(unheard))
		events, err := p.Wait(patience, 3)
		require.NoError(t, err)
		for _, event := range events {
			if event.Ready&Read != 0 {
				delete(unheard, event.Token)
			}
		}
	}
}

func TestInterruptEndsTheNextWaitAndIsNoEvent(t *testing.T) {
	p := newPoller(t)
	for _, interrupts := range []int{1, 1, 5} {
		for range interrupts {
			p.Interrupt()
		}
		mustEnd(t, waitIn(p, wake.Forever))
		p.Interrupt()
		assert.Empty(t, settle(t, p))
	}
}

func TestInterruptEndsAWaitHoweverLong(t *testing.T) {
	p := newPoller(t)
	for _, timeout := range []time.Duration{wake.Forever, time.Hour, 200 * 365 * 24 * time.Hour} {
		settle(t, p)
		wait := waitIn(p, timeout)
		time.Sleep(10 * time.Millisecond)
		p.Interrupt()
		mustEnd(t, wait)
	}
}

func TestWaitEndsAtItsTimeout(t *testing.T) {
	p := newPoller(t)
	for _, timeout := range []time.Duration{0, 1, 20 * time.Millisecond} {
		mustEnd(t, waitIn(p, timeout))
	}
}

func TestWaitsUnderAMillisecondLoseNoEvent(t *testing.T) {
	p := newPoller(t)
	l := newLink(t, p, 0)
	p.Rearm(l.fd, Read)
	settle(t, p)
	l.send(t)
	for deadline := time.Now().Add(patience); ; {
		require.True(t, time.Now().Before(deadline), "it was never reported")
		events, err := p.Wait(300*time.Microsecond, 64)
		require.NoError(t, err)
		if len(events) > 0 && events[0].Ready&Read != 0 {
			return
		}
	}
}
