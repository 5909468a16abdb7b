package main

import (
	"fmt"

	future "github.com/edo/edo/chapters/01-future"
	"github.com/edo/edo/internal/book/game"
	"github.com/edo/edo/internal/author/games/chart"
)

// A tally is a run queue that only counts.
type tally int

func (q *tally) Schedule(*Task, *future.Context) { *q++ }

func main() {
	stateNames := []string{idle: "idle", queued: "queued", running: "running", notified: "notified", done: "done"}
	stateTones := []string{idle: "hot", queued: "blue", running: "blue", notified: "blue", done: "good"}
	chart.Main(func(s chart.Stage) chart.Scene {
		var o Oneshot[int]
		var queue tally
		task := &Task{scheduler: &queue, poll: func(cx *future.Context) bool {
			_, ready := o.Poll(cx).Get()
			s.Note("Poll returns " + map[bool]string{true: "Ready", false: "Pending"}[ready])
			return ready
		}}
		task.state.Store(queued)
		chart.Show(s, &o.value, func(v *int) string { return fmt.Sprint(*v) })
		chart.Show(s, &task.state, func(state uint32) string { return stateNames[state] })

		executor := func() {
			if task.Run(future.NewContext(task)) {
				queue++
			}
		}
		sender := func() { o.Send(nil, 7) }
		look := func(over bool) game.View {
			state := task.state.Load()
			view := game.View{Rows: [][]game.Cell{{
				either("Value", o.value.Load() != nil, "7", "nil"),
				either("Slot", o.receiver.waker != nil, "waker", "empty"),
				{Name: "Task", Value: stateNames[state], Tone: stateTones[state]},
				either("Queue", queue > 0, "task", "empty"),
			}}}
			switch {
			case !over:
			case state == done:
				view.Verdict = "The poll saw the value, and the task is done."
			case state == queued && queue == 1:
				view.Verdict = "The poll missed the value, but the wake found the waker. The task is queued, and its next poll will finish."
			default:
				view.Broken = true
				view.Verdict = "The value is there, the task is " + stateNames[state] + ", and the sender has gone. Nobody will ever call that waker."
			}
			return view
		}
		return chart.Scene{Threads: []func(){executor, sender}, Look: look, Idle: "The slot is empty, so nobody is woken"}
	})
}

func either(name string, full bool, value, empty string) game.Cell {
	if full {
		return game.Cell{Name: name, Value: value, Tone: "blue"}
	}
	return game.Cell{Name: name, Value: empty}
}
