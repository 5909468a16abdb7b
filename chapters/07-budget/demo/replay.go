package main

import (
	"bytes"
	"time"

	future "github.com/edo/edo/chapters/01-future"
	executor "github.com/edo/edo/chapters/02-executor"
	waker "github.com/edo/edo/chapters/03-waker"
	budget "github.com/edo/edo/chapters/07-budget"
	"github.com/edo/edo/internal/kit/replay"
	"github.com/edo/edo/internal/kit/scene"
	"github.com/edo/edo/internal/kit/scene/tasks"
)

const (
	backlog    = 200
	perMessage = 100 * time.Microsecond
	beatAfter  = 5*time.Millisecond + perMessage/2 // between two messages, so that the order is fixed
)

var spendingScene = scene.Scene{
	Name:  "spending",
	Title: "A task with 200 messages waiting shares one thread with a heartbeat. Each message takes 0.1 ms.",
	Board: []replay.Panel{tasks.Panel, {Title: "The greedy task", Wide: true, Places: []replay.Place{
		{ID: "budget", Label: "budget"}, {ID: "channel", Label: "channel"},
	}}},
	Play: playSpending,
}

func playSpending(r *scene.Recorder) {
	cast := tasks.New(r, waker.NewCondParker())
	channel := waker.NewChannel[int](backlog)
	for i := range backlog {
		future.Spin(channel.Send(i))
	}
	var poll *future.Context // of the greedy task, while it is polled
	r.Draw(func(p scene.Picture) {
		cells := bytes.Repeat([]byte{replay.CellEmpty}, budget.PerPoll)
		if left, limited := budget.Peek(poll); limited {
			copy(cells, bytes.Repeat([]byte{replay.CellFull}, min(max(left, 0), budget.PerPoll)))
			p.Note("budget", "%d of %d left", left, budget.PerPoll)
		} else if poll == nil {
			p.Note("budget", "none between polls")
		} else {
			p.Note("budget", "no limit")
		}
		p.Cells("budget", cells)
		p.Note("channel", "%d messages waiting", waitingIn(channel))
	})
	var greedy *waker.Task
	budgeted := func(f future.Future[bool]) future.Future[bool] {
		return budget.Budgeted(future.Func[bool](func(cx *future.Context) future.Poll[bool] {
			poll = cx
			defer func() { poll = nil }()
			left, limited := budget.Peek(cx)
			if limited {
				r.Say("Budgeted", "`Budgeted`, at the root of the task, gives this poll a budget of %d.", left)
			} else {
				r.Say("Budgeted", "`Budgeted`, at the root of the task, gives this poll no budget.")
			}
			if left != budget.PerPoll {
				r.Fail("Every poll must begin with %d units, whatever earlier polls have spent (step 7.1).", budget.PerPoll)
			} else if cx.Waker() != greedy {
				r.Fail("The task's waker is lost on the way. The futures below must find all that the `Context` carried (step 7.1).")
			}
			return f.Poll(cx)
		}))
	}

	cast.Spawn("heartbeat", func(co *executor.Co) {
		due := time.Now().Add(beatAfter)
		executor.Await(co, waker.Sleep(beatAfter))
		r.Say("heartbeat", "The heart beats, %s late, with %d messages still to go.", scene.Milliseconds(time.Since(due)), waitingIn(channel))
	})
	greedy = cast.Spawn("greedy", func(co *executor.Co) {
		for n := 1; n <= backlog; n++ {
			executor.Await(co, watchRecv(r, channel, greedy, n))
			r.Sleep(perMessage)
		}
	}, budgeted)
	cast.Run((*waker.Executor).RunUntil)
}

func waitingIn(channel *waker.Channel[int]) int {
	waiting, _, _ := channel.Peek()
	return len(waiting)
}

// watchRecv is budget.Recv, for message n. It tells what each poll cost.
func watchRecv(r *scene.Recorder, channel *waker.Channel[int], greedy *waker.Task, n int) future.Future[int] {
	recv := budget.Recv(channel)
	return future.Func[int](func(cx *future.Context) future.Poll[int] {
		had, _ := budget.Peek(cx)
		answer := recv.Poll(cx)
		_, ready := answer.Get()
		left, _ := budget.Peek(cx)
		taken, woken := waitingIn(channel) <= backlog-n, greedy.State() == "notified"

		fail := func(rule string) {
			r.Say("greedy", "For message %d, `Recv` answers %s. The budget was %d, and is now %d.", n, scene.Answer(ready), had, left)
			r.Fail("%s", rule)
		}
		switch {
		case ready != (had > 0):
			fail("An operation may complete while a unit is left, and only then (steps 7.2 to 7.4).")
		case left != max(had-1, 0):
			fail("An operation that completes costs one unit, and one that is refused costs none (steps 7.2 to 7.4).")
		case taken != ready:
			fail("A message must leave the channel in the poll that is `Ready`, and in no other (step 7.3).")
		case woken == ready:
			fail("A task that is refused must be woken, or it loses more than its turn. Any other needs no wake (step 7.2).")
		case ready:
			sayReceived(r, n, left)
		default:
			r.Say("greedy", "Message %d is there, but `Recv` cannot pay for it. It wakes its own task, and answers `Pending` on purpose.", n)
		}
		return answer
	})
}

// sayReceived reports the first messages, and a few of the rest.
func sayReceived(r *scene.Recorder, n, left int) {
	switch {
	case n <= 2:
		r.Say("greedy", "Message %d is waiting, so `Recv` is `Ready` at once. That costs one unit, and the poll goes on.", n)
	case n == backlog:
		r.Say("greedy", "The last message is taken, with %d units left.", left)
	case left == 0:
		r.Say("greedy", "Message %d takes the last unit.", n)
	case n%32 == 0:
		r.Say("greedy", "By message %d the budget is down to %d. No `Await` has had to wait in this poll, so the thread has run nobody else since it began.", n, left)
		if left < budget.PerPoll/2 {
			r.Still()
		}
	}
}
