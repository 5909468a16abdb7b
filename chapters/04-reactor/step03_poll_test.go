//go:build !linux || edo_poll

package reactor

import (
	"testing"

	"github.com/edo/edo/internal/kit/harness"
	"github.com/edo/edo/internal/kit/rawsock"
	"github.com/stretchr/testify/require"
)

func TestStep4_03_FlagsBecomeDirections(t *testing.T) {
	harness.Run(t, func(t *testing.T) {
		const (
			plain   = "Data is for the reader, and room for the writer."
			several = "One event can carry several flags, and each counts."
			broken  = "A broken socket may never have data or room again, so a reader or writer that is not woken now waits for ever."
		)
		for _, c := range []struct {
			name  string
			flags int16
			want  Ready
			why   string
		}{
			{"no flags", 0, 0, plain},
			{"POLLIN", rawsock.POLLIN, Readable, plain},
			{"POLLOUT", rawsock.POLLOUT, Writable, plain},
			{"POLLIN|POLLOUT", rawsock.POLLIN | rawsock.POLLOUT, both, several},
			{"POLLERR", rawsock.POLLERR, both, broken},
			{"POLLHUP", rawsock.POLLHUP, both, broken},
			{"POLLNVAL", rawsock.POLLNVAL, both, broken},
			{"POLLIN|POLLHUP", rawsock.POLLIN | rawsock.POLLHUP, both, broken},
			{"POLLOUT|POLLERR", rawsock.POLLOUT | rawsock.POLLERR, both, broken},
		} {
			require.Equal(t, named(c.want), named(readyFrom(c.flags)), "readyFrom is wrong for %s. %s", c.name, c.why)
		}
	})
}
