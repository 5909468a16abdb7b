package waker

import future "github.com/edo/edo/chapters/01-future"

// NewTask returns an idle task for f, and the future of its value. Whenever the
// task is woken, it is given to s.
func NewTask[T any](s Scheduler, f future.Future[T]) (*Task, *Oneshot[T]) {
	handle := new(Oneshot[T])
	return &Task{scheduler: s, poll: func(cx *future.Context) bool {
		v, ready := f.Poll(cx).Get()
		if ready {
			handle.Send(cx, v)
		}
		return ready
	}}, handle
}

// Spawn starts f as a task on s, and returns the future of its value. from is
// the Context of the poll that spawns it, or nil outside any poll.
func Spawn[T any](s Scheduler, from *future.Context, f future.Future[T]) *Oneshot[T] {
	t, handle := NewTask(s, f)
	t.WakeFrom(from)
	return handle
}

// BlockOn spawns f on e, runs e until f has finished, and returns its value.
func BlockOn[T any](e *Executor, f future.Future[T]) T {
	handle := Spawn(e, nil, f)
	e.RunUntil(handle.Sent)
	return handle.Wait()
}

// Sent reports whether the value has been sent.
func (o *Oneshot[T]) Sent() bool { return o.value.Load() != nil }

// Wait parks the calling goroutine until the value has been sent, and returns
// it. It is for ordinary Go code; a task awaits o instead.
func (o *Oneshot[T]) Wait() T {
	parker := NewCondParker()
	cx := future.NewContext(unparker{parker})
	for {
		if v, ready := o.Poll(cx).Get(); ready {
			return v
		}
		parker.Park(Forever)
	}
}

// An unparker is a waker for a thread that is not a task.
type unparker struct{ parker Parker }

func (u unparker) Wake() { u.parker.Unpark() }
