package main

import (
	"fmt"
	"slices"
	"time"

	future "github.com/edo/edo/chapters/01-future"
	executor "github.com/edo/edo/chapters/02-executor"
	"github.com/edo/edo/internal/kit/replay"
	"github.com/edo/edo/internal/kit/scene"
)

// turns is what the replay has seen of the executor so far.
type turns struct {
	r      *scene.Recorder
	e      executor.Executor
	names  map[*executor.Task]string
	newest string // the name of a task that is seen for the first time
	values map[string]int
	done   []string
	polls  int

	next     string // whose turn it is, until it has been polled
	running  string
	line     int // of mainBody
	returned int // by mainBody
	asked    int // how often this Await has asked its handle, in this poll
}

// queued returns the names in the run queue, from front to back.
func (s *turns) queued() (names []string) {
	for _, t := range s.e.Queued() {
		if s.names[t] == "" {
			s.names[t] = s.newest
		}
		names = append(names, s.names[t])
	}
	return names
}

// spawn starts f. Unless it is main, it should give want once delay has passed.
func (s *turns) spawn(name string, want int, delay time.Duration, f future.Future[int]) *executor.JoinHandle[int] {
	var due time.Time
	s.newest = name
	handle := executor.Spawn(&s.e, future.Func[int](func(cx *future.Context) future.Poll[int] {
		s.sayPolled(name)
		began := time.Now()
		if due.IsZero() {
			due = began.Add(delay)
		}
		answer := f.Poll(cx)
		value, ready := answer.Get()
		if ready {
			s.values[name], s.done = value, append(s.done, name)
		}
		switch {
		case time.Since(began) > 0:
			s.r.Say(name, "The poll of `%s` takes %s.", name, scene.Milliseconds(time.Since(began)))
			s.r.Flag("A poll must not wait: meanwhile no other task gets a turn (step 2.9).")
		case name == "main" && (ready != (s.line == len(mainBody)-1) || ready && value != s.returned):
			s.r.Say(name, "`main` answers %s, with its body at line %d.", describe(answer), s.line+1)
			s.r.Fail("An `Async` is `Pending` until its body returns, and then `Ready` with what it returned (step 2.7).")
		case name != "main" && (ready == began.Before(due) || ready && value != want):
			s.r.Say(name, "%s after its first poll, `%s` answers %s.", scene.Milliseconds(began.Sub(due)+delay), name, describe(answer))
			s.r.Fail("It should be `Pending` for %s, and then `Ready` with %d (steps 2.7 to 2.9).", scene.Milliseconds(delay), want)
		}
		return answer
	}))
	place, right := s.placeOf(name)
	s.r.Say("Spawn", "`Spawn` returns the handle of `%s`, which has not run. It %s.", name, place)
	if !right {
		s.r.Flag("A new task waits for its turn behind the others (step 2.5).")
	}
	return handle
}

func describe(answer future.Poll[int]) string {
	if value, ready := answer.Get(); ready {
		return fmt.Sprint("`Ready` with ", value)
	}
	return "`Pending`"
}

func (s *turns) sayPolled(name string) {
	next := s.next
	s.polls, s.next, s.running, s.asked = s.polls+1, "", name, 0
	switch {
	case next == "":
		s.r.Say("executor", "`%s` is polled, and it is not its turn.", name)
		s.r.Fail("Only `RunNext` polls a task, and it gives one poll in each call (steps 2.2, 2.3 and 2.5).")
	case name != next:
		s.r.Say("executor", "`RunNext` polls `%s`, when `%s` was at the front.", name, next)
		s.r.Fail("It must poll the task that has waited longest (step 2.3).")
	case slices.Contains(s.queued(), name): // no fault yet: it may be taken out afterwards
		s.r.Say("executor", "`RunNext` polls `%s`, which was at the front, and is still in the queue.", name)
	default:
		s.r.Say("executor", "`RunNext` takes `%s` from the front of the queue, and polls it.", name)
	}
	if name == "main" && s.line >= 0 {
		s.r.Still()
	}
}

// runNext is RunNext, and tells what became of the task that it polled.
func (s *turns) runNext() bool {
	before := s.queued()
	if len(before) > 0 {
		s.next = before[0]
	}
	ran, name := s.e.RunNext(), s.running
	s.running, s.newest = "", name // it may have been queued again in a new Task
	if name != "" {
		s.sayAnswer(name)
	} else if len(before) > 0 {
		s.r.Say("executor", "`%s` was at the front of the queue, but `RunNext` has polled nothing.", before[0])
		s.r.Fail("One call of `RunNext` is one poll of a task's future (steps 2.2 and 2.3).")
	} else if ran {
		s.r.Say("executor", "The queue is empty. `RunNext` polls nothing.")
	}
	if ran != (name != "") {
		s.r.Fail("`RunNext` then returns %t. It must report whether there was a task (step 2.3).", ran)
	}
	return ran
}

func (s *turns) sayAnswer(name string) {
	place, atBack := s.placeOf(name)
	switch _, finished := s.values[name]; {
	case finished:
		s.r.Say(name, "`%s` answers `Ready` with %d. It %s.", name, s.values[name], place)
		if slices.Contains(s.queued(), name) {
			s.r.Fail("A task that has finished must never be polled again (steps 2.2 and 2.3).")
		}
		return
	case name != "main":
		s.r.Say(name, "It is too early for `%s`, which answers `Pending`. It %s.", name, place)
	case s.asked > 0:
		s.r.Say(name, "The handle is empty, so `Await` suspends the body at this line, and `main` answers `Pending`. It %s.", place)
	default:
		s.r.Say(name, "`main` answers `Pending`, and no handle has said so. It %s.", place)
		s.r.Flag("The body is `Pending` only when the future that it awaits is (steps 2.7 and 2.8).")
	}
	if !atBack {
		s.r.Flag("A task that has not finished gets another turn, after every other task's (step 2.3).")
	}
}

// placeOf says where a task has gone, and reports whether that is the back of the queue.
func (s *turns) placeOf(name string) (words string, atBack bool) {
	queued := s.queued()
	switch i := slices.Index(queued, name); {
	case i < 0:
		return "is not queued", false
	case i == len(queued)-1:
		return "goes to the back of the queue", true
	default:
		return fmt.Sprintf("goes into the queue ahead of `%s`", queued[i+1]), false
	}
}

func (s *turns) draw(p scene.Picture) {
	if s.running != "" {
		p.Put("thread", replay.Chip{Key: s.running, Text: s.running, Tone: replay.Hot})
	}
	for _, name := range s.queued() {
		p.Put("queue", replay.Chip{Key: name, From: s.running, Text: name, Tone: replay.Blue})
	}
	for _, name := range s.done {
		p.Put("done", replay.Chip{Key: name, Text: name, Note: fmt.Sprint("= ", s.values[name]), Tone: replay.Good})
	}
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
