package main

import (
	"time"

	future "github.com/edo/edo/chapters/01-future"
	executor "github.com/edo/edo/chapters/02-executor"
	"github.com/edo/edo/internal/kit/probe"
	"github.com/edo/edo/internal/kit/replay"
	"github.com/edo/edo/internal/kit/scene"
)

var turnsScene = scene.Scene{
	Name:  "turns",
	Title: "Three tasks take turns on one thread. Here a turn takes a millisecond.",
	Board: []replay.Panel{
		{Title: "Executor", Wide: true, Places: []replay.Place{
			{ID: "thread", Label: "thread"}, {ID: "queue", Label: "run queue"}, {ID: "done", Label: "finished"},
		}},
		{Title: "The body of main", Wide: true, Places: []replay.Place{{ID: "body", Shape: replay.Listing}}},
	},
	Play: playTurns,
}

var mainBody = []string{
	"a := Spawn(e, AsyncAdd(1, 2, 6*ms))",
	"b := Spawn(e, AsyncAdd(3, 4, 3*ms))",
	"x := Await(co, a)",
	"y := Await(co, b)",
	"return x + y",
}

func playTurns(r *scene.Recorder) {
	checkQueue(r)
	s := &turns{r: r, names: map[*executor.Task]string{}, values: map[string]int{}, line: -1}
	r.Draw(s.draw)
	s.spawn("main", 0, 0, executor.Async(func(co *executor.Co) int {
		again := s.line >= 0
		if s.line = 0; again {
			r.Say("main", "The body of `main` starts again, from its first line.")
			r.Fail("A poll must go on from where the body stopped (step 2.7).")
		}
		a := s.spawn("a", 3, 6*time.Millisecond, executor.AsyncAdd(1, 2, 6*time.Millisecond))
		s.line = 1
		b := s.spawn("b", 7, 3*time.Millisecond, executor.AsyncAdd(3, 4, 3*time.Millisecond))
		s.line = 2
		x := s.await(co, "a", a)
		y := s.await(co, "b", b)
		s.returned = x + y
		return s.returned
	}))
	for s.runNext() {
		time.Sleep(time.Millisecond)
	}
	r.Say("executor", "The queue is empty. Of %d polls, %d answered `Pending`: nothing tells the executor whom to ask.", s.polls, s.polls-len(s.done))
}

// checkQueue ends the scene if it could not look into a Queue without changing it.
func checkQueue(r *scene.Recorder) {
	var q executor.Queue[int]
	q.Push(1)
	q.Push(2)
	first, _ := q.Pop()
	if second, _ := q.Pop(); first != 1 || second != 2 || q.Len() != 0 {
		r.Say("Queue", "Before the run, a trial: 1 and 2 are pushed, and out come %d and %d, which leaves a length of %d.", first, second, q.Len())
		r.Fail("A `Queue` is first in, first out (step 2.1). Until it is, the run queue cannot be drawn.")
	}
}

// await is Await for a task's handle. It moves on to the next line of mainBody.
func (s *turns) await(co *executor.Co, name string, handle future.Future[int]) int {
	began, answered := s.polls, false
	got := executor.Await(co, future.Func[int](func(cx *future.Context) future.Poll[int] {
		waker := new(probe.Waker)
		answer := handle.Poll(cx.WithWaker(waker))
		_, answered = answer.Get()
		_, finished := s.values[name]
		switch s.asked++; {
		case !answered && finished:
			s.r.Say("main", "`%s` has finished, but its handle answers `Pending`.", name)
			s.r.Fail("A task's value must reach its handle, and the handle must give it (steps 2.2, 2.4 and 2.5).")
		case answered && !finished:
			s.r.Say("main", "`%s` has not finished, but its handle answers `Ready`.", name)
			s.r.Fail("A handle has no value until its task has finished (steps 2.2, 2.4 and 2.5).")
		case s.asked > 1:
			s.r.Say("main", "`Await` asks the handle of `%s` again, in the same poll.", name)
			s.r.Fail("The other tasks get no turn until the body suspends (step 2.8), and its `Poll` then returns (step 2.7).")
		case answered == (waker.Wakes() > 0):
			s.r.Say("main", "The handle of `%s` answers %s.", name, scene.Answer(answered))
			s.r.Flag("Its calls of the waker: %d. A handle must call it when it answers `Pending`, and only then (step 2.4).", waker.Wakes())
		}
		return answer
	}))
	s.line++
	switch {
	case !answered:
		s.r.Say("main", "The `Await` of `%s` returns %d, and the body moves on.", name, got)
		s.r.Fail("The handle has not answered `Ready`, and until then the body must go no further (step 2.8).")
	case s.polls == began:
		s.r.Say("main", "`%s` has finished already, so this `Await` returns %d without suspending.", name, got)
	default:
		s.r.Say("main", "The handle of `%s` has its value at last. `Await` returns %d, and the body moves on.", name, got)
	}
	if got != s.values[name] {
		s.r.Flag("That is not the value of `%s` (steps 2.4, 2.5 and 2.8).", name)
	}
	s.asked = 0
	return got
}
