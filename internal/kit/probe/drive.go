package probe

import (
	"testing"
	"time"

	future "github.com/edo/edo/chapters/01-future"
)

const (
	// patience is how long Drive waits for a wake, on the virtual clock.
	patience = 24 * time.Hour
	// maxPolls is more polls than any test's future needs.
	maxPolls = 100_000
)

// Drive polls f, and again after each wake, and returns its value and the
// number of polls. Failure messages use name for f. Call it under harness.RunVirtual,
// where a wake that will never come is detected at once.
func Drive[T any](t testing.TB, name string, f future.Future[T]) (value T, polls int) {
	t.Helper()
	woken := make(signal, 1)
	for polls < maxPolls {
		polls++
		if v, ready := f.Poll(future.NewContext(woken)).Get(); ready {
			return v, polls
		}
		select {
		case <-woken:
		case <-time.After(patience):
			t.Fatalf("%s returned Pending and nobody holds its waker. No wake followed poll %d, so it would never be polled again.", name, polls)
		}
	}
	t.Fatalf("%s is still Pending after %d polls. It keeps asking for another poll, and gets no nearer to Ready.", name, polls)
	return value, polls
}

// A signal is a waker that remembers one wake.
type signal chan struct{}

func (s signal) Wake() {
	select {
	case s <- struct{}{}:
	default:
	}
}
