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
	left, polling := 0, false
	r.Draw(func(p scene.Picture) {
		cells := bytes.Repeat([]byte{replay.CellEmpty}, budget.PerPoll)
		p.Note("budget", "none between polls")
		if polling {
			copy(cells, bytes.Repeat([]byte{replay.CellFull}, max(left, 0)))
			p.Note("budget", "%d of %d left", left, budget.PerPoll)
		}
		p.Cells("budget", cells)
		waiting, _, _ := channel.Peek()
		p.Note("channel", "%d messages waiting", len(waiting))
	})
	budgeted := func(f future.Future[bool]) future.Future[bool] {
		return budget.Budgeted(future.Func[bool](func(cx *future.Context) future.Poll[bool] {
			left, polling = budget.Peek(cx)
			r.Say("Budgeted", "`Budgeted`, at the root of the task, gives this poll a fresh budget of %d.", left)
			defer func() { polling = false }()
			return f.Poll(cx)
		}))
	}

	cast.Spawn("heartbeat", func(co *executor.Co) {
		due := time.Now().Add(beatAfter)
		executor.Await(co, waker.Sleep(beatAfter))
		waiting, _, _ := channel.Peek()
		r.Say("heartbeat", "The heart beats, %s late, with %d messages still to go.", scene.Milliseconds(time.Since(due)), len(waiting))
	})
	cast.Spawn("greedy", func(co *executor.Co) {
		for n := 1; n <= backlog; n++ {
			executor.Await(co, scene.OnPending(budget.Recv(channel), func() {
				r.Say("greedy", "Message %d is there, but `Recv` cannot pay for it. It wakes its own task, and answers `Pending` on purpose.", n)
			}))
			left, _ = budget.Peek(co.Context())
			sayReceived(r, n, left)
			r.Sleep(perMessage)
		}
	}, budgeted)
	cast.RunUntil(cast.Finished)
}

// sayReceived reports the first messages, and a few of the rest.
func sayReceived(r *scene.Recorder, n, left int) {
	switch {
	case n <= 2:
		r.Say("greedy", "Message %d is waiting, so `Recv` is `Ready` at once. That costs one unit, and the poll goes on.", n)
	case n == backlog:
		r.Say("greedy", "The last message is taken. The %d units that are left are not saved for later.", left)
	case left == 0:
		r.Say("greedy", "Message %d takes the last unit.", n)
	case n%32 == 0:
		r.Say("greedy", "By message %d the budget is down to %d. No `Await` has had to wait, so nobody else has had a turn.", n, left)
		if left < budget.PerPoll/2 {
			r.Still()
		}
	}
}
