package reactor

import (
	"testing"
	"time"

	future "github.com/edo/edo/chapters/01-future"
	waker "github.com/edo/edo/chapters/03-waker"
	"github.com/edo/edo/internal/kit/harness"
	"github.com/edo/edo/internal/kit/probe"
	"github.com/stretchr/testify/require"
)

// A parkFunc is a parker that runs a function from the test instead of sleeping.
type parkFunc func(timeout time.Duration)

func (f parkFunc) Park(timeout time.Duration) { f(timeout) }
func (parkFunc) Unpark()                      {}

func TestStep4_09_ItAsksBeforeEachTask(t *testing.T) {
	harness.Run(t, func(t *testing.T) {
		for _, want := range []int{0, 1, 5, EventInterval + 1} {
			e := waker.NewExecutor(parkFunc(func(time.Duration) {}))
			busy := probe.NewScript(t, "the busy task", probe.Never, 0)
			busy.OnPoll = func(*future.Context) {
				require.True(t, busy.Polls() <= want, "RunUntil ran a task after finished had become true. It must ask before each one.")
			}
			waker.Spawn(e, nil, busy)
			RunUntil(e, func() bool { return busy.Polls() >= want })
			require.Equal(t, want, busy.Polls(), "RunUntil returned before finished was true.")
		}
	})
}

func TestStep4_09_AnEmptyQueueSleeps(t *testing.T) {
	harness.Run(t, func(t *testing.T) {
		task := probe.NewScript(t, "the waiting task", probe.Never, 0)
		task.Silent = true
		parks, looks, asked := 0, 0, 0
		e := waker.NewExecutor(parkFunc(func(timeout time.Duration) {
			const idle = "The queue is empty, and RunUntil did not park with Forever. An idle server would keep using the CPU."
			if timeout == 0 { // a look at the sockets may come before or after any task
				looks++
				require.True(t, looks <= 3, idle)
				return
			}
			looks = 0
			require.True(t, task.Polls() > 0, "RunUntil parked with a timeout before it had run the queued task. With no event, it would sleep while there is work.")
			require.True(t, task.Polls() == 1, "RunUntil parked after finished had become true. It must ask again after each task.")
			require.Equal(t, waker.Forever, timeout, idle)
			if parks++; parks == 3 { // the first two end with no event
				task.Finish()
			}
		}))
		handle := waker.Spawn(e, nil, task)
		RunUntil(e, func() bool {
			asked++
			require.True(t, asked < 20, "The queue is empty, and RunUntil keeps looping without parking. An idle server would keep a core busy.")
			return handle.Sent()
		})
		require.True(t, handle.Sent(), "RunUntil returned before finished was true. A Park may end with nothing to do, and then it must park again.")
	})
}

func TestStep4_09_BusyTasksDoNotStarveSockets(t *testing.T) {
	harness.Run(t, func(t *testing.T) {
		busy := probe.NewScript(t, "the busy task", probe.Never, 0)
		var looks []int // how many tasks had run at each park
		e := waker.NewExecutor(parkFunc(func(timeout time.Duration) {
			require.Zero(t, timeout, "RunUntil parked with a timeout while a task was queued. With no event, it would sleep while there is work.")
			looks = append(looks, busy.Polls())
		}))
		waker.Spawn(e, nil, busy)
		RunUntil(e, func() bool { return busy.Polls() > 5*EventInterval })

		require.True(t, len(looks) > 0, "A busy task ran %d times and RunUntil never looked at the sockets. While the queue is not empty, the sockets starve.", busy.Polls())
		require.True(t, looks[0] <= EventInterval, "%d tasks ran before the first look at the sockets. That is more than EventInterval.", looks[0])
		for i := 1; i < len(looks); i++ {
			require.Equal(t, EventInterval, looks[i]-looks[i-1], "EventInterval tasks must run between two looks. With more the sockets wait, and with fewer we pay for needless system calls.")
		}
		require.True(t, len(looks) >= 5, "RunUntil looked at the sockets and then stopped looking. It must do so every EventInterval tasks.")
	})
}

func TestStep4_09_ItMayFinishDuringAPark(t *testing.T) {
	harness.Run(t, func(t *testing.T) {
		finished := false
		e := waker.NewExecutor(parkFunc(func(timeout time.Duration) {
			if timeout != 0 {
				require.False(t, finished, "finished became true while RunUntil slept, and it parked again. Another thread can end the work with no task to run.")
				finished = true
			}
		}))
		RunUntil(e, func() bool { return finished })
	})
}

func TestStep4_09_ALookMayFillTheQueue(t *testing.T) {
	harness.Run(t, func(t *testing.T) {
		task := probe.NewScript(t, "the waiting task", probe.Never, 0)
		task.Silent = true
		queued, parks := true, 0
		task.OnPoll = func(*future.Context) { queued = false }
		e := waker.NewExecutor(parkFunc(func(timeout time.Duration) {
			parks++
			require.False(t, queued && timeout != 0, "RunUntil looked at the sockets, and then slept with a task in the queue.\nA Park with a zero timeout uses up an Unpark too, so what RunUntil knew of the queue before it is out of date.")
			if timeout == 0 && !queued {
				queued = true
				task.Waker().Wake()
			}
		}))
		waker.Spawn(e, nil, task)
		RunUntil(e, func() bool { return parks > 3*EventInterval })
	})
}
