package main

import (
	"slices"
	"strconv"
	"testing/synctest"
	"time"

	future "github.com/edo/edo/chapters/01-future"
	executor "github.com/edo/edo/chapters/02-executor"
	waker "github.com/edo/edo/chapters/03-waker"
	"github.com/edo/edo/internal/kit/replay"
	"github.com/edo/edo/internal/kit/scene"
	"github.com/edo/edo/internal/kit/scene/tasks"
)

const napLength = 100 * time.Millisecond

var wakesScene = scene.Scene{
	Name:  "wakes",
	Title: "Two tasks, a sleep, and a channel with room for one value. An idle task must have left its waker somewhere.",
	Board: []replay.Panel{
		tasks.Panel,
		{Title: "Channel", Places: []replay.Place{{ID: "buffer", Label: "buffer"}, {ID: "waiting", Label: "waiting"}}},
		{Title: "Sleep", Places: []replay.Place{{ID: "alarm", Label: "alarm"}}},
	},
	Play: playWakes,
}

// wakes is the scene's two tasks, and what they wait for.
type wakes struct {
	r                *scene.Recorder
	channel          *waker.Channel[int]
	nap              *waker.SleepFuture
	receiver, sender *waker.Task
}

func playWakes(r *scene.Recorder) {
	cast := tasks.New(r, waker.NewCondParker())
	s := &wakes{r: r, channel: waker.NewChannel[int](1), nap: waker.Sleep(napLength)}
	r.Draw(func(p scene.Picture) {
		values, receiver, senders := s.channel.Peek()
		for _, v := range values {
			p.Put("buffer", replay.Chip{Key: strconv.Itoa(v), From: "sender", Text: strconv.Itoa(v)})
		}
		p.Put("waiting", cast.Wakers(append(senders, receiver)...)...)
		p.Put("alarm", cast.Wakers(s.nap.Peek())...)
	})
	r.Always(func() {
		if s.channel.PeekLocked() {
			r.Fail("The channel's lock is still held. It must be free when a poll returns, and when a waker is called, which may run any code (steps 3.9 and 3.10).")
		}
		_, receiver, senders := s.channel.Peek()
		for _, w := range append(senders, receiver) {
			if t, ok := w.(*waker.Task); ok && t.State() == "queued" {
				r.Flag("The channel still has the waker of a task that has been woken. It must be taken out first, or it can be called twice (steps 3.9 and 3.10).")
			}
		}
	})
	r.Always(func() {
		if cast.Parked() {
			r.Still()
		}
	})

	s.receiver = cast.Spawn("receiver", func(co *executor.Co) {
		s.receive(co, 1)
		s.receive(co, 2)
	})
	s.sender = cast.Spawn("sender", func(co *executor.Co) {
		s.sleep(co)
		s.send(co, 1)
		s.send(co, 2)
	})
	cast.Run((*waker.Executor).RunUntil)
}

func (s *wakes) sleep(co *executor.Co) {
	began, polls := time.Now(), 0
	s.r.Always(func() {
		if polls == 1 && time.Since(began) > napLength && s.sender.State() == "idle" {
			s.r.Fail("The time of `Sleep` was up after %s, and `sender` has not been woken (steps 3.1 and 3.6 to 3.8).", scene.Milliseconds(napLength))
		}
	})
	executor.Await(co, scene.After(s.nap, func(cx *future.Context, _ struct{}, ready bool) {
		synctest.Wait() // lets a goroutine that it has started go as far as it can
		slept := time.Since(began)
		polls++
		switch {
		case ready:
			s.r.Say("sender", "After %s, `Sleep` is `Ready`.", scene.Milliseconds(slept))
		case s.nap.Peek() == cx.Waker():
			s.r.Say("sender", "`Sleep` leaves the task's waker with its alarm, and answers `Pending`.")
		default: // no fault yet: it may keep the waker in a field that the scene does not know
			s.r.Say("sender", "`Sleep` answers `Pending`. The task's waker is not with its alarm.")
		}
		switch {
		case polls == 1 && slept > 0:
			s.r.Flag("`Poll` waited, and meanwhile the thread could do nothing else (step 3.8).")
		case ready != (slept >= napLength):
			s.r.Fail("It must be `Pending` for %s, and `Ready` when it is woken (steps 3.7 and 3.8).", scene.Milliseconds(napLength))
		case s.sender.State() == "notified":
			s.r.Fail("It has woken its own task. The only wake must come when the time is up (steps 3.6 to 3.8).")
		}
	}))
}

func (s *wakes) send(co *executor.Co, v int) {
	executor.Await(co, scene.After(s.channel.Send(v), func(cx *future.Context, _ struct{}, ready bool) {
		values, _, senders := s.channel.Peek()
		switch sent := slices.Contains(values, v); {
		case ready != sent || !ready && len(values) == 0:
			s.r.Say("sender", "`Send` answers %s for the %d, and the buffer's length is %d.", scene.Answer(ready), v, len(values))
			s.r.Fail("It is `Ready` exactly when there was room, and then the value is in the buffer (step 3.9).")
		case ready:
			s.r.Say("sender", "`Send` has put the %d in the buffer, and `sender` continues.", v)
			if len(values) > 1 {
				s.r.Flag("The buffer holds more than its capacity (step 3.9).")
			} else if s.receiver.State() == "idle" {
				s.r.Flag("`receiver` is still idle, although there is a value for it (steps 3.1 and 3.9).")
			}
		case slices.Contains(senders, cx.Waker()):
			s.r.Say("sender", "There is no room for the %d, so `Send` leaves the task's waker with the channel.", v)
		default:
			s.r.Say("sender", "There is no room for the %d, and `Send` answers `Pending`. The channel does not have the task's waker.", v)
			s.r.Flag("Whoever next makes room will have nobody to wake (step 3.9).")
		}
	}))
}

func (s *wakes) receive(co *executor.Co, want int) {
	executor.Await(co, scene.After(s.channel.Recv(), func(cx *future.Context, v int, ready bool) {
		values, receiver, _ := s.channel.Peek()
		switch {
		case ready && (v != want || slices.Contains(values, v)) || !ready && len(values) > 0:
			s.r.Say("receiver", "`Recv` answers %s, and the buffer's length is %d.", scene.Answer(ready), len(values))
			s.r.Fail("It must take out the oldest value and give it, and be `Pending` only if there is none (step 3.10).")
		case ready:
			s.r.Say("receiver", "`Recv` returns %d, the value that it took from the buffer.", v)
			if s.sender.State() == "idle" {
				s.r.Flag("`sender` is still idle, although there is room for it now (steps 3.1 and 3.10).")
			}
		case receiver == cx.Waker():
			s.r.Say("receiver", "The buffer is empty, so `Recv` leaves the task's waker with the channel.")
		default:
			s.r.Say("receiver", "The buffer is empty, and `Recv` answers `Pending`. The channel does not have the task's waker.")
			s.r.Flag("The next send will have nobody to wake (step 3.10).")
		}
	}))
}
