//go:build unix && edo_poll

package poller

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/sys/unix"

	"github.com/edo/edo/final/internal/wake"
)

func TestDescriptorOverTheLimitIsRefusedAndTheOthersAreServed(t *testing.T) {
	p := newPoller(t)
	p.limit = 3 // the pipe and two more
	first, second := newLink(t, p, 0), newLink(t, p, 1)
	err := p.Add(unix.Stdin, Token{})
	assert.ErrorIs(t, err, unix.EMFILE)
	assert.EqualError(t, err, "too many open files: poll(2) takes at most 3 here; build without the tag edo_poll")

	p.Rearm(first.fd, Read)
	p.Rearm(second.fd, Read)
	first.send(t)
	await(t, p, first.token, Read)
	assert.Len(t, p.fds, p.limit)

	p.Remove(second.fd)
	assert.NoError(t, p.Add(unix.Stdin, Token{}))
}

func TestDescriptorThatRestsIsWatchedAgainWithoutBeingAsked(t *testing.T) {
	p := newPoller(t)
	l := newLink(t, p, 0)
	require.NoError(t, l.far.SetLinger(0))
	require.NoError(t, l.far.Close())
	p.Rearm(l.fd, Read)
	await(t, p, l.token, Hangup)

	p.Rearm(l.fd, Read)
	for p.watches[l.fd].armed != 0 {
		mustEnd(t, waitIn(p, wake.Forever))
	}
}
