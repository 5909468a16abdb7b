package executor

import (
	"testing"

	"github.com/stretchr/testify/require"

	future "github.com/edo/edo/chapters/01-future"
	"github.com/edo/edo/internal/kit/harness"
	"github.com/edo/edo/internal/kit/probe"
)

// A turnLog is the names of the tasks that were polled, in order.
type turnLog string

// future returns a future that is Pending the given number of times, and adds
// its name to the log whenever it is polled.
func (log *turnLog) future(t *testing.T, name string, pendings int) *probe.Script[string] {
	f := probe.NewScript(t, "Task "+name, pendings, "value of "+name)
	f.OnPoll = func(*future.Context) { *log += turnLog(name) }
	return f
}

// enqueue puts a task for f in e's queue, and ignores its value.
func enqueue(e *Executor, f future.Future[string]) {
	e.queue.Push(NewTask(f, func(string) {}))
}

func TestStep2_03_OneCallIsOneTurn(t *testing.T) {
	harness.Run(t, func(t *testing.T) {
		var e Executor
		var log turnLog
		enqueue(&e, log.future(t, "A", 3))
		enqueue(&e, log.future(t, "B", 3))
		ran := e.RunNext()
		require.Equal(t, "A", string(log), "One RunNext is one poll of the task at the front. These are the tasks that were polled.")
		require.True(t, ran, "RunNext polled a task, but reported that there was none.")
		require.Equal(t, 2, e.queue.Len(), "Both tasks are unfinished, so each must be in the queue, once. A task that is not there is never polled again.")
	})
}

func TestStep2_03_PendingTasksGoToTheBack(t *testing.T) {
	harness.Run(t, func(t *testing.T) {
		var e Executor
		var log turnLog
		for _, name := range []string{"A", "B", "C"} {
			f := log.future(t, name, probe.Never)
			f.Silent = name == "B" // this executor requeues a task, woken or not
			enqueue(&e, f)
		}
		for range 9 {
			e.RunNext()
		}
		require.Equal(t, "ABCABCABC", string(log), "The tasks did not take turns. One that is Pending must wait behind all the others, or they starve.")
	})
}

func TestStep2_03_FinishedTasksLeave(t *testing.T) {
	harness.Run(t, func(t *testing.T) {
		var e Executor
		var log turnLog
		harness.IfStuck("RunNext was called with nothing in the queue. It must return false.")
		require.False(t, e.RunNext(), "RunNext reported a task, but the queue was empty.")
		harness.IfStuck("")

		enqueue(&e, log.future(t, "A", 1))
		enqueue(&e, log.future(t, "B", 0))
		for range 3 {
			require.True(t, e.RunNext(), "RunNext must report true whenever it polled a task, finished or not.")
		}
		require.False(t, e.RunNext(), "Every task has finished, but RunNext reported another.")
		require.Equal(t, "ABA", string(log), "A needs two polls and B one. These are the tasks that were polled.")
	})
}

func TestStep2_03_NewTasksGoAheadOfTheirParent(t *testing.T) {
	harness.Run(t, func(t *testing.T) {
		var e Executor
		var log turnLog
		parent := probe.NewScript(t, "The parent", probe.Never, "")
		parent.OnPoll = func(*future.Context) {
			log += "P"
			enqueue(&e, log.future(t, "c", 0))
		}
		enqueue(&e, parent)
		for range 4 {
			e.RunNext()
		}
		require.Equal(t, "PcPc", string(log), "P queues a child c in each poll. P goes to the back after its poll, and so behind the child.")
	})
}

func TestStep2_03_TasksGetANoWaker(t *testing.T) {
	harness.Run(t, func(t *testing.T) {
		var e Executor
		f := probe.NewScript(t, "The task", 1, "")
		enqueue(&e, f)
		e.RunNext()
		switch f.Waker().(type) {
		case future.NoWaker, *future.NoWaker:
		default:
			t.Fatalf("The task's waker was a %T. This executor polls it again whatever happens, so a NoWaker is all that it needs.", f.Waker())
		}
	})
}
