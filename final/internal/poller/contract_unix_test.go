//go:build unix

package poller

import (
	"testing"

	"github.com/stretchr/testify/require"
	"golang.org/x/sys/unix"
)

// A child may have ended before its pipes are added.
func TestPipeIsAddedWhetherItsOtherEndClosesBeforeOrAfter(t *testing.T) {
	for end, interest := range []Ready{Read, Write} {
		for _, before := range []bool{true, false} {
			p, token := newPoller(t), Token{Index: 1}
			var ends [2]int
			require.NoError(t, unix.Pipe(ends[:]))
			fd, other := ends[end], ends[1-end]
			if before {
				unix.Close(other)
			}
			require.NoError(t, p.Add(fd, token))
			if !before {
				settle(t, p)
				unix.Close(other)
			}
			if !before || interest == Read { // a writer that comes too late has no need to wait
				p.Rearm(fd, interest)
				await(t, p, token, interest)
			}
			settle(t, p)
			p.Remove(fd)
			unix.Close(fd)
		}
	}
}
