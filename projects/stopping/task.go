package stopping

import (
	future "github.com/edo/edo/chapters/01-future"
	waker "github.com/edo/edo/chapters/03-waker"
	budget "github.com/edo/edo/chapters/07-budget"
	"github.com/edo/edo/internal/kit/atomic"
	"github.com/edo/edo/internal/kit/sync"
)

// A JoinHandle is the future of a task's result, and the way to abort the task.
//
// If the task's future finishes, its value is given by Poll or is dropped, with
// DropValue: exactly one of the two, exactly once.
//
//edo:step stopping.3
type JoinHandle[T any] struct {
	// Only the task itself polls or drops its future, so the two never overlap.
	// Abort leaves a note and wakes it.
	task    *waker.Task
	aborted atomic.Bool
	joiner  waker.Slot

	mu       sync.Mutex        // guards the fields below
	result   *future.Result[T] // from the end of the task until somebody takes it
	detached bool
}

// Spawn starts f as a task on s, with a budget, and returns its handle. from is
// the Context of the poll that spawns it, or nil outside any poll. s gets it
// with the task.
//
//edo:step stopping.3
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
	h.task.WakeFrom(from)
	return h
}

// advance is one turn of the task.
func (h *JoinHandle[T]) advance(cx *future.Context, f future.Future[T]) (result future.Result[T], ended bool) {
	if h.aborted.Load() {
		future.Drop(f)
		return future.Result[T]{Err: ErrCanceled}, true
	}
	result.Value, ended = f.Poll(cx).Get()
	return result, ended
}

// finish stores the result. Whichever of finish and Drop comes second drops the value.
func (h *JoinHandle[T]) finish(cx *future.Context, result future.Result[T]) {
	h.mu.Lock()
	h.result = &result
	detached := h.detached
	h.mu.Unlock()

	if detached {
		h.discard()
	} else {
		h.joiner.Wake(cx)
	}
}

func (h *JoinHandle[T]) take() *future.Result[T] {
	h.mu.Lock()
	defer h.mu.Unlock()
	result := h.result
	h.result = nil
	return result
}

func (h *JoinHandle[T]) discard() {
	if result := h.take(); result != nil && result.Err == nil {
		DropValue(result.Value)
	}
}

// Poll gives the value of the task's future, or ErrCanceled if the task was
// aborted. It gives ErrCanceled only after the future's Drop has returned.
//
//edo:step stopping.3
func (h *JoinHandle[T]) Poll(cx *future.Context) future.Poll[future.Result[T]] {
	h.joiner.Register(cx.Waker())
	if result := h.take(); result != nil {
		return future.Ready(*result)
	}
	return future.Pending[future.Result[T]]()
}

// Abort ends the task, even one that nothing else would ever wake. Its future is
// dropped, once, and never during a poll of it. A task that is not running at
// the time does not poll its future again. One that is running may still finish,
// and one that has finished keeps its value.
//
// Any thread may call Abort, any number of times, and so may the task itself. It
// never waits for a poll to end.
//
//edo:step stopping.3
func (h *JoinHandle[T]) Abort() {
	h.aborted.Store(true)
	h.task.Wake()
}

// Drop gives up on the result, and not on the task, which goes on. Abort still
// works afterwards.
//
//edo:step stopping.3
func (h *JoinHandle[T]) Drop() {
	h.mu.Lock()
	h.detached = true
	h.mu.Unlock()
	h.discard()
}
