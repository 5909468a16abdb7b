package final

import (
	"slices"
	"time"

	"github.com/edo/edo/final/future"
	"github.com/edo/edo/final/internal/clock"
	"github.com/edo/edo/final/internal/observe"
	"github.com/edo/edo/final/internal/task"
	"github.com/edo/edo/final/internal/wake"
)

// Drain returns a future that lets the tasks run for grace, aborts those that are
// left, and waits until they have been dropped. Its value is every result, in the
// order in which the tasks ended: an aborted one has [ErrCanceled]. A blocking job
// that has started cannot be aborted, so Drain waits for it.
//
// Dropping it loses no result, and leaves the tasks in the set.
func (s *JoinSet[T]) Drain(grace time.Duration) future.Future[[]future.Result[T]] {
	return &drain[T]{set: s, deadline: clock.After(grace)}
}

type drain[T any] struct {
	set      *JoinSet[T] // nil once ready or dropped
	deadline clock.Alarm
	aborted  int // the size of the set when it was last aborted
}

func (d *drain[T]) Poll(cx *future.Context) future.Poll[[]future.Result[T]] {
	s, in := d.set, task.Of(cx)
	if s == nil {
		panic("edo: Drain " + task.PolledLate)
	}
	d.deadline.Start(in.Clock, in.Base())
	if !cx.Charge() {
		return future.Pending[[]future.Result[T]]()
	}
	if ended, all := s.takeIfAllEnded(in.Waker); all {
		d.Drop()
		results := make([]future.Result[T], len(ended))
		for i, h := range ended {
			results[i] = h.take()
		}
		return future.Ready(results)
	}
	if d.aborted != s.Len() && d.deadline.Poll(in.Clock, in.Base()) {
		d.aborted = s.Len()
		s.AbortAll()
	}
	in.Wait(observe.OnTask)
	return future.Pending[[]future.Result[T]]()
}

func (d *drain[T]) Drop() {
	d.set = nil
	d.deadline.Stop()
}

// takeIfAllEnded empties the set if no task is left running. Otherwise the next to
// end wakes waker.
func (s *JoinSet[T]) takeIfAllEnded(waker *wake.Waker) (ended []*JoinHandle[T], all bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if len(s.finished) >= len(s.members) {
		s.finished = slices.DeleteFunc(s.finished, s.forgot)
	}
	if len(s.finished) < len(s.members) {
		s.waker = waker
		return nil, false
	}
	ended, s.finished, s.members = s.finished, nil, nil
	return ended, true
}
