package waker

import (
	future "github.com/edo/edo/chapters/01-future"
	executor "github.com/edo/edo/chapters/02-executor"
	"github.com/edo/edo/internal/kit/sync"
)

// An Executor is a Scheduler that polls woken tasks, and no others, on one
// thread.
type Executor struct {
	parker Parker

	mu    sync.Mutex
	queue executor.Queue[*Task] // guarded by mu
}

// NewExecutor returns an executor that sleeps on parker when it has no work.
func NewExecutor(parker Parker) *Executor { return &Executor{parker: parker} }

// Parker returns what e sleeps on.
func (e *Executor) Parker() Parker { return e.parker }

// Schedule queues t behind the tasks that are waiting. Whatever the executor is
// doing during the call, it is never left asleep with t queued. Any thread may
// call it. With only one queue to choose from, it has no use for from.
//
//edo:step 3.4
func (e *Executor) Schedule(t *Task, from *future.Context) {
	e.mu.Lock()
	e.queue.Push(t)
	e.mu.Unlock()
	e.parker.Unpark()
}

// RunNext gives one poll to the task that has waited longest, and reports
// whether there was one. It never sleeps. Afterwards that task is queued only
// if it needs another poll, and then behind the others. Any thread may wake a
// task of e at any moment, and so may the poll itself.
//
//edo:step 3.5
func (e *Executor) RunNext() bool {
	e.mu.Lock()
	t, ok := e.queue.Pop()
	e.mu.Unlock()
	if !ok {
		return false
	}
	if again := t.Run(future.NewContext(future.NoWaker{})); again {
		e.mu.Lock()
		e.queue.Push(t)
		e.mu.Unlock()
	}
	return true
}

// RunUntil runs tasks until finished returns true. Any poll may make it true, and
// so may another thread, which then unparks e. From then on RunUntil starts no
// poll and no sleep. It never sleeps while a task is queued. With none queued it
// uses no CPU, and sets itself no timeout.
//
//edo:step 3.5
func (e *Executor) RunUntil(finished func() bool) {
	for !finished() {
		if !e.RunNext() {
			e.parker.Park(Forever)
		}
	}
}
