package main

import (
	"fmt"
	"time"

	future "github.com/edo/edo/chapters/01-future"
	executor "github.com/edo/edo/chapters/02-executor"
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
	Play: func(r *scene.Recorder) { (&turns{r: r, names: map[*executor.Task]string{}, line: -1}).play() },
}

var mainBody = []string{
	"a := Spawn(e, AsyncAdd(1, 2, 6*ms))",
	"b := Spawn(e, AsyncAdd(3, 4, 3*ms))",
	"x := Await(co, a)",
	"y := Await(co, b)",
	"return x + y",
}

// turns is what the scene has seen so far.
type turns struct {
	r       *scene.Recorder
	e       executor.Executor
	names   map[*executor.Task]string
	running string
	done    []replay.Chip
	line    int // of mainBody
	pending int // polls that answered Pending
}

func (s *turns) play() {
	s.r.Draw(s.draw)
	s.spawn("main", executor.Async(func(co *executor.Co) int {
		s.line = 0
		a := s.spawn("a", executor.AsyncAdd(1, 2, 6*time.Millisecond))
		s.line = 1
		b := s.spawn("b", executor.AsyncAdd(3, 4, 3*time.Millisecond))
		s.line = 2
		x := executor.Await(co, a)
		s.line = 3
		s.r.Say("main", "The handle of `a` has its value at last. `Await` returns %d, and the body moves on.", x)
		y := executor.Await(co, b)
		s.line = 4
		s.r.Say("main", "`b` finished long ago, so this `Await` returns %d without suspending.", y)
		return x + y
	}))
	for finished := 0; s.e.RunNext(); finished = len(s.done) {
		name := s.running
		s.running = ""
		switch {
		case len(s.done) > finished:
			s.r.Say(name, "`%s` answers `Ready`. Its value goes into its handle, and it is not queued again.", name)
		case name == "main":
			s.r.Say(name, "The handle is empty, so `Await` suspends the body at this line, and `main` goes to the back.")
		default:
			s.r.Say(name, "It is too early for `%s`, which answers `Pending` and goes to the back.", name)
		}
		time.Sleep(time.Millisecond)
	}
	s.r.Say("executor", "The queue is empty. Of %d polls, %d answered `Pending`: nothing tells the executor whom to ask.", s.pending+len(s.done), s.pending)
}

func (s *turns) spawn(name string, f future.Future[int]) *executor.JoinHandle[int] {
	handle := executor.Spawn(&s.e, future.Func[int](func(cx *future.Context) future.Poll[int] {
		s.running = name
		if name == "main" && s.line >= 0 {
			s.r.Say("executor", "It is the turn of `main` again. Its body resumes inside the `Await`, and asks the handle.")
			s.r.Still()
		} else {
			s.r.Say("executor", "`RunNext` takes `%s` from the front of the queue, and polls it.", name)
		}
		answer := f.Poll(cx)
		if value, ready := answer.Get(); ready {
			s.done = append(s.done, replay.Chip{Key: name, Text: name, Note: fmt.Sprint("= ", value), Tone: replay.Good})
		} else {
			s.pending++
		}
		return answer
	}))
	for _, t := range s.e.Queued() {
		if s.names[t] == "" {
			s.names[t] = name
		}
	}
	s.r.Say("Spawn", "`Spawn` puts `%s` at the back of the queue, and returns its handle. None of it has run.", name)
	return handle
}

func (s *turns) draw(p scene.Picture) {
	if s.running != "" {
		p.Put("thread", replay.Chip{Key: s.running, Text: s.running, Tone: replay.Hot})
	}
	for _, t := range s.e.Queued() {
		p.Put("queue", replay.Chip{Key: s.names[t], From: s.running, Text: s.names[t], Tone: replay.Blue})
	}
	p.Put("done", s.done...)
	for i, code := range mainBody {
		line := replay.Chip{Text: code}
		switch {
		case i != s.line:
		case s.running == "main":
			line.Tone = replay.Hot
		case i < len(mainBody)-1:
			line.Tone, line.Note = replay.Blue, "suspended"
		}
		p.Put("body", line)
	}
}
