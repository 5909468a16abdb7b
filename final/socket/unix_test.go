package socket_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/edo/edo/final"
	"github.com/edo/edo/final/internal/runtimetest"
	"github.com/edo/edo/final/socket"
)

// path is relative to a temporary directory, whose own name may be too long to bind.
const path = "a socket"

func TestClosingTheRuntimeRemovesAUnixListenersFile(t *testing.T) {
	needUnixSockets(t)
	t.Chdir(t.TempDir())
	runtimetest.Each(t, func(t *testing.T, rt *final.Runtime) {
		_, err := socket.Listen(rt, "unix", path)
		require.NoError(t, err)
		require.FileExists(t, path)
		require.NoError(t, rt.Close())
		assert.NoFileExists(t, path)
	})
}
