package channel

import (
	"errors"
	"fmt"

	"github.com/edo/edo/final/internal/wait"
)

var (
	// ErrClosed means that nothing more can be sent, or that nothing more will come.
	ErrClosed = errors.New("channel: closed")

	// ErrFull is returned by a Try form that would have had to wait for room.
	ErrFull = errors.New("channel: full")

	// ErrEmpty is returned by a Try form that would have had to wait for a value.
	ErrEmpty = errors.New("channel: empty")
)

// A LagError tells a [Subscription] that it fell behind. Its next receive gives the
// oldest value that the broadcast still has.
type LagError struct {
	Missed uint64 // how many values it will never see
}

// Error says how many values were missed.
func (e *LagError) Error() string {
	return fmt.Sprintf("channel: the subscriber fell behind, and missed %d values", e.Missed)
}

const finished = "channel: " + wait.Finished

func mustHaveRoom(capacity int) {
	if capacity < 1 {
		panic(fmt.Sprintf("channel: capacity is %d, and must be at least 1", capacity))
	}
}
