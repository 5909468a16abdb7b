package channel

import (
	"github.com/edo/edo/final/future"
	"github.com/edo/edo/final/internal/batch"
	"github.com/edo/edo/final/internal/fifo"
	"github.com/edo/edo/final/internal/wait"
)

// Bounded returns the two ends of a queue that holds up to capacity values. When it
// is full, senders wait. It panics if capacity is less than 1.
func Bounded[T any](capacity int) (*Sender[T], *Receiver[T]) {
	mustHaveRoom(capacity)
	q := &queue[T]{counters: counters{room: wait.NewPermits(capacity), filled: wait.NewPermits(0), senders: 1}}
	return &Sender[T]{queue: q}, &Receiver[T]{q}
}

// Unbounded returns the two ends of a queue that is never full, so
// [Sender.TrySend] always has room. Only memory limits a fast sender.
func Unbounded[T any]() (*Sender[T], *Receiver[T]) { return Bounded[T](wait.All) }

// A queue is a buffer between two semaphores. A value moves only in the poll that
// answers Ready, so a future that is dropped has only a permit to pass on.
type queue[T any] struct {
	counters
	values fifo.Queue[T] // guarded by mu

	sends batch.Of[Send[T]]
	recvs batch.Of[Recv[T]]
}

// errorOf turns an outcome into an error, using unavailable for "not now".
func errorOf(outcome wait.Outcome, unavailable error) error {
	switch outcome {
	case wait.Acquired:
		return nil
	case wait.Closed:
		return ErrClosed
	}
	return unavailable
}

func ready[T any](v T, err error) future.Poll[future.Result[T]] {
	return future.Ready(future.Result[T]{Value: v, Err: err})
}

// take returns *p, and clears it so that it keeps nothing alive.
func take[T any](p *T) (v T) {
	v, *p = *p, v
	return v
}
