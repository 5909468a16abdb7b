//go:build unix

package scratch_test

import (
	"testing"

	"github.com/stretchr/testify/require"
	"golang.org/x/sys/unix"
)

// transit is how many milliseconds a byte may need to cross a socktest.Pair.
const transit = 0

// oneWay returns a pipe, for which Linux reports a hang-up and nothing else.
func oneWay(t *testing.T) (reading, writing int) {
	var ends [2]int
	require.NoError(t, unix.Pipe(ends[:]))
	for _, fd := range ends {
		require.NoError(t, unix.SetNonblock(fd, true))
	}
	return ends[0], ends[1]
}
