package main

import (
	"strconv"
	"testing/synctest"
	"time"

	executor "github.com/edo/edo/chapters/02-executor"
	waker "github.com/edo/edo/chapters/03-waker"
	"github.com/edo/edo/internal/kit/replay"
	"github.com/edo/edo/internal/kit/scene"
	"github.com/edo/edo/internal/kit/scene/tasks"
)

var wakesScene = scene.Scene{
	Name:  "wakes",
	Title: "Two tasks, a sleep, and a channel with room for one value. An idle task has always left its waker somewhere.",
	Board: []replay.Panel{
		tasks.Panel,
		{Title: "Channel", Places: []replay.Place{{ID: "buffer", Label: "buffer"}, {ID: "waiting", Label: "waiting"}}},
		{Title: "Sleep", Places: []replay.Place{{ID: "alarm", Label: "alarm"}}},
	},
	Play: playWakes,
}

func playWakes(r *scene.Recorder) {
	parker := &tellingParker{Parker: waker.NewCondParker(), r: r}
	cast := tasks.New(r, parker)
	parker.cast = cast
	channel, nap := waker.NewChannel[int](1), waker.Sleep(100*time.Millisecond)
	r.Draw(func(p scene.Picture) {
		values, receiver, senders := channel.Peek()
		for _, v := range values {
			p.Put("buffer", replay.Chip{Key: strconv.Itoa(v), From: "sender", Text: strconv.Itoa(v)})
		}
		p.Put("waiting", cast.Wakers(append(senders, receiver)...)...)
		p.Put("alarm", cast.Wakers(nap.Peek())...)
	})

	cast.Spawn("receiver", func(co *executor.Co) {
		for range 2 {
			v := executor.Await(co, scene.OnPending(channel.Recv(), func() {
				r.Say("receiver", "The buffer is empty, so `Recv` leaves the task's waker with the channel.")
			}))
			r.Say("receiver", "`Recv` returns %d, the value that it took from the buffer.", v)
		}
	})
	cast.Spawn("sender", func(co *executor.Co) {
		executor.Await(co, scene.OnPending(nap, func() {
			r.Say("sender", "`Sleep` starts a goroutine to watch the clock for 100 ms, and leaves the waker where that will find it.")
		}))
		for v := 1; v <= 2; v++ {
			executor.Await(co, scene.OnPending(channel.Send(v), func() {
				r.Say("sender", "There is no room for the %d, so `Send` leaves the task's waker with the channel.", v)
			}))
			r.Say("sender", "`Send` has put the %d in the buffer, and `sender` continues: a task does not stop when it wakes another.", v)
		}
	})
	cast.RunUntil(cast.Finished)
}

// A tellingParker reports each sleep.
type tellingParker struct {
	waker.Parker
	r    *scene.Recorder
	cast *tasks.Cast
}

func (p *tellingParker) Park(timeout time.Duration) {
	p.Parker.Park(0) // uses up the spawns' Unpark, which is not part of the story
	p.cast.Asleep = true
	p.r.Say("executor", "The queue is empty, so the executor parks. Both tasks are waiting, and nothing is being polled.")
	p.r.Still()
	p.Parker.Park(timeout)
	synctest.Wait() // lets the goroutine that woke us finish its sentence
	p.cast.Asleep = false
}
