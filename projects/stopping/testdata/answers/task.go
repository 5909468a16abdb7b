package stopping

//edo:wrong stopping.3 no-wake "Nothing else will wake it"
func (h *JoinHandle[T]) Abort() { h.aborted.Store(true) }

//edo:wrong stopping.3 wake-then-mark "The abort or a wake was lost"
func (h *JoinHandle[T]) Abort() {
	h.task.Wake()
	h.aborted.Store(true)
}

//edo:wrong stopping.3 abort-hides-the-value "A value was lost"
func (h *JoinHandle[T]) advance(cx *future.Context, f future.Future[T]) (result future.Result[T], ended bool) {
	if !h.aborted.Load() {
		result.Value, ended = f.Poll(cx).Get()
	}
	if h.aborted.Load() {
		future.Drop(f)
		return future.Result[T]{Err: ErrCanceled}, true
	}
	return result, ended
}

//edo:wrong stopping.3 from-is-ignored "did not pass from"
func Spawn[T any](s waker.Scheduler, from *future.Context, f future.Future[T]) *JoinHandle[T] {
	h := new(JoinHandle[T])
	h.task, _ = waker.NewTask(s, future.Func[struct{}](func(cx *future.Context) future.Poll[struct{}] {
		result, ended := h.advance(cx, budget.Budgeted(f))
		if !ended {
			return future.Pending[struct{}]()
		}
		h.finish(cx, result)
		return future.Ready(struct{}{})
	}))
	h.task.Wake()
	return h
}

//edo:wrong stopping.3 drops-a-value-never-made "DropValue was given a zero value"
func (h *JoinHandle[T]) Drop() {
	h.mu.Lock()
	h.detached = true
	h.mu.Unlock()
	if result := h.take(); result != nil {
		DropValue(result.Value)
	}
}

// Abort drops a future that is not being polled, and leaves any other to its poll.
//
//edo:right stopping.3 the-aborter-drops
type JoinHandle[T any] struct {
	joiner waker.Slot

	mu                sync.Mutex
	future            future.Future[T] // nil while somebody uses it, and after the end
	aborted, detached bool
	result            *future.Result[T]
}

func Spawn[T any](s waker.Scheduler, from *future.Context, f future.Future[T]) *JoinHandle[T] {
	h := &JoinHandle[T]{future: budget.Budgeted(f)}
	waker.Spawn(s, from, future.Func[struct{}](func(cx *future.Context) future.Poll[struct{}] {
		if h.advance(cx) {
			return future.Ready(struct{}{})
		}
		return future.Pending[struct{}]()
	}))
	return h
}

func (h *JoinHandle[T]) advance(cx *future.Context) (ended bool) {
	h.mu.Lock()
	f := h.future
	h.future = nil
	h.mu.Unlock()
	if f == nil {
		return true
	}
	if v, ready := f.Poll(cx).Get(); ready {
		h.finish(cx, future.Result[T]{Value: v})
		return true
	}
	h.mu.Lock()
	h.future, ended = f, h.aborted
	h.mu.Unlock()
	if ended {
		h.Abort()
	}
	return ended
}

func (h *JoinHandle[T]) Abort() {
	h.mu.Lock()
	f := h.future
	h.future, h.aborted = nil, true
	h.mu.Unlock()
	if f != nil {
		future.Drop(f)
		h.finish(nil, future.Result[T]{Err: ErrCanceled})
	}
}
