package poller

import (
	"runtime"
	"testing"
	"weak"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/sys/windows"

	"github.com/edo/edo/final/internal/runtimetest/sockettest"
	"github.com/edo/edo/final/internal/sys"
)

// addIdle has p watch a socket on which nothing arrives, and returns it. It is the caller's to close.
func addIdle(t *testing.T, p *Poller, token Token) int {
	near, far := sockettest.Pair(t)
	t.Cleanup(func() { sys.Close(far) })
	require.NoError(t, p.Add(near, token))
	return near
}

func TestARemovedRequestLivesUntilItCompletesAndNoLonger(t *testing.T) {
	p := newPoller(t)
	fd := addIdle(t, p, Token{})
	p.Rearm(fd, Read)
	request := weak.Make(p.watches[fd])
	p.Remove(fd)
	require.NoError(t, sys.Close(fd))
	runtime.GC()
	assert.True(t, request.Value() != nil, "the kernel may still write to it")
	assert.Empty(t, settle(t, p))
	runtime.GC()
	assert.True(t, request.Value() == nil, "it has leaked")
}

func TestCloseTakesEveryRequestBack(t *testing.T) {
	p, err := New()
	require.NoError(t, err)
	for i := range int32(socketsPerAFD + 2) {
		fd := addIdle(t, p, Token{Index: i})
		defer sys.Close(fd)
		if p.Rearm(fd, Read); i%2 == 0 {
			p.Remove(fd)
		}
	}
	assert.Len(t, p.afds, 2)
	assert.Len(t, p.inFlight, socketsPerAFD+2)
	p.Close()
	assert.Empty(t, p.inFlight)
}

// A paused clock jumps when a Wait finds nothing.
func TestACancelledRequestHidesNoEventFromAWaitWithLittleRoom(t *testing.T) {
	p := newPoller(t)
	l := newLink(t, p, 0)
	p.Rearm(l.fd, Read)
	p.Rearm(l.fd, Write)
	events, err := p.Wait(patience, 1)
	require.NoError(t, err)
	assert.Equal(t, []Event{{l.token, Write}}, events)
}

func TestAnInterruptHidesNoEventFromAWaitWithLittleRoom(t *testing.T) {
	p := newPoller(t)
	l := newLink(t, p, 0)
	p.Interrupt()
	p.Rearm(l.fd, Write) // it completes at once
	events, err := p.Wait(0, 1)
	require.NoError(t, err)
	assert.Equal(t, []Event{{l.token, Write}}, events)
}

func TestAFinalStateIsReportedOnce(t *testing.T) {
	p := newPoller(t)
	l := newLink(t, p, 0)
	require.NoError(t, l.far.CloseWrite())
	p.Rearm(l.fd, Read)
	await(t, p, l.token, Read|Hangup)
	p.Rearm(l.fd, Read)
	assert.Empty(t, settle(t, p))
}

func TestASocketThatIsClosedBehindThePollerWakesItsTasks(t *testing.T) {
	p := newPoller(t)
	fd := addIdle(t, p, Token{})
	p.Rearm(fd, Read)
	require.NoError(t, sys.Close(fd))
	await(t, p, Token{}, Read|Write|Hangup)
	p.Rearm(fd, Read) // AFD refuses this request
	await(t, p, Token{}, Read)
	assert.Empty(t, settle(t, p))
}

func TestWhatIsNotASocketIsRefused(t *testing.T) {
	p := newPoller(t)
	assert.ErrorIs(t, p.Add(int(p.port), Token{}), windows.WSAENOTSOCK)
}
