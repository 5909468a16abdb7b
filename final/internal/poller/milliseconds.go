//go:build !(darwin || freebsd || (linux && edo_kqueue)) || edo_poll

package poller

import (
	"time"

	"github.com/edo/edo/final/internal/wake"
)

// milliseconds is for the back ends that cannot count finer. It rounds up: rounding down
// would spin through the last millisecond.
func milliseconds(timeout time.Duration) int {
	if timeout == wake.Forever {
		return -1
	}
	return int((min(timeout, longestWait) + time.Millisecond - 1) / time.Millisecond)
}
