package executor

import (
	"testing"

	"github.com/stretchr/testify/require"

	future "github.com/edo/edo/chapters/01-future"
	"github.com/edo/edo/internal/kit/harness"
	"github.com/edo/edo/internal/kit/probe"
)

func TestStep2_02_ANewTaskDoesNothing(t *testing.T) {
	harness.Run(t, func(t *testing.T) {
		f := probe.NewScript(t, "The future", 0, 42)
		task := NewTask(f, func(int) {})
		require.True(t, task != nil && task.poll != nil, "NewTask must return a Task with its poll function set.")
		require.Zero(t, f.Polls(), "NewTask polled the future. That is for the executor to do, when the task's turn comes.")
	})
}

func TestStep2_02_EachCallIsOnePoll(t *testing.T) {
	harness.Run(t, func(t *testing.T) {
		f := probe.NewScript(t, "The future", 5, 42)
		task := NewTask(f, func(int) {
			t.Fatal("finish was called while the future was Pending, so what it was given is not the future's value.")
		})
		for call := 1; call <= 3; call++ {
			cx, waker := probe.NewContext()
			finished := task.poll(probe.WithCargo(cx))
			require.Equal(t, call, f.Polls(), "Each call of task.poll must poll the future exactly once. A task that takes more than its turn delays the other tasks.")
			require.True(t, f.Waker() == future.Waker(waker), "The future was not given this call's cx, so its wake would go to the wrong waker.")
			require.True(t, probe.HasCargo(f.Contexts()[call-1]), "The future was given a new Context with the same waker. Pass on cx itself: it may carry more than the waker.")
			require.False(t, finished, "task.poll says that the task has finished, but its future is Pending. The executor would throw it away half done.")
		}
	})
}

func TestStep2_02_TheValueGoesToFinish(t *testing.T) {
	harness.Run(t, func(t *testing.T) {
		var got []string
		task := NewTask(probe.NewScript(t, "The future", 1, "edo"), func(word string) { got = append(got, word) })
		cx, _ := probe.NewContext()
		task.poll(cx)
		require.True(t, task.poll(cx), "The future is Ready, but task.poll returned false. The executor would poll a finished future again.")
		require.Equal(t, []string{"edo"}, got, "finish must be called once, with the future's value. It is the value's only way out of the task.")
	})
}
