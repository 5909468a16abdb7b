//go:build unix

package sys

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// A new socket has no peer and no error, like one on FreeBSD whose Unix peer has closed.
func TestOnlyTCPWaitsForAPeerToBeNamed(t *testing.T) {
	outcome := func(family int, dialed Sockaddr) error {
		fd, err := Socket(family, Stream)
		require.NoError(t, err)
		defer func() { assert.NoError(t, Close(fd)) }()
		peer, err := Connected(fd, dialed)
		assert.Nil(t, peer)
		return err
	}
	assert.ErrorIs(t, outcome(Inet4, &SockaddrInet4{}), EAGAIN)
	assert.NoError(t, outcome(Unix, &SockaddrUnix{}))
}
