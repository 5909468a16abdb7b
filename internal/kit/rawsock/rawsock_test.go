package rawsock_test

import (
	"errors"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/edo/edo/internal/kit/rawsock"
	"github.com/edo/edo/internal/kit/socktest"
)

func TestAWriterDoesNotSpinWhenItsPeerHasFinishedSending(t *testing.T) {
	bell, _ := socktest.Pair(t)
	ours, peer := socktest.Pair(t)
	socktest.Narrow(t, ours, peer)
	socktest.CloseWrite(t, peer)
	require.True(t, socktest.BecomesReadable(ours))

	const wait = 200 // milliseconds
	chunk, useless := make([]byte, 64<<10), 0
	for end := time.Now().Add(wait * time.Millisecond); time.Now().Before(end); {
		if _, err := rawsock.Write(ours, chunk); !errors.Is(err, rawsock.EAGAIN) {
			require.NoError(t, err)
			continue
		}
		useless++
		_, _ = rawsock.Poll([]rawsock.PollFd{rawsock.Entry(bell, rawsock.POLLIN), rawsock.Entry(ours, rawsock.POLLOUT)}, wait)
	}
	require.Less(t, useless, 50)
}

func TestAClosedSocketDoesNotFailAPoll(t *testing.T) {
	bell, ringer := socktest.Pair(t)
	closed, _ := socktest.Pair(t)
	socktest.Send(t, ringer, bell, "!")
	require.NoError(t, rawsock.Close(closed))
	_, err := rawsock.Poll([]rawsock.PollFd{rawsock.Entry(bell, rawsock.POLLIN), rawsock.Entry(closed, rawsock.POLLIN)}, 0)
	require.NoError(t, err)
}
