// Package tasks puts chapter 3's executor in a scene: it draws each task where
// it is, reports every wake, poll and park, and flags those that break a rule.
package tasks

import (
	"slices"

	future "github.com/edo/edo/chapters/01-future"
	executor "github.com/edo/edo/chapters/02-executor"
	waker "github.com/edo/edo/chapters/03-waker"
	"github.com/edo/edo/internal/kit/replay"
	"github.com/edo/edo/internal/kit/scene"
)

// Panel is the executor's part of a board.
var Panel = replay.Panel{Title: "Executor", Wide: true, Places: []replay.Place{
	{ID: "thread", Label: "thread"},
	{ID: "queue", Label: "run queue"},
	{ID: "idle", Label: "idle"},
	{ID: "done", Label: "done"},
}}

const wakeRule = "A wake must put an idle task at the back of the queue, and its state must say so (steps 3.1 and 3.4)."

// A Cast is an executor, and the tasks on it.
type Cast struct {
	*waker.Executor
	// Steps names the steps that run the executor, as in "step 3.5".
	Steps string

	r      *scene.Recorder
	parker parker
	tasks  []*task
	front  *task // of the queue, at the latest event
	polled *task // in a poll, or its answer has not been told yet
}

// A task is what has been seen of one.
type task struct {
	*waker.Task
	name              string
	spawned, polling  bool
	finished, rewoken bool // how its latest poll ended
}

// New returns a cast with no tasks, whose executor sleeps on inner.
func New(r *scene.Recorder, inner waker.Parker) *Cast {
	c := &Cast{Steps: "step 3.5", r: r}
	c.parker = parker{inner: inner, cast: c}
	c.Executor = waker.NewExecutor(&c.parker)
	r.Draw(c.draw)
	r.Always(func() {
		queued := c.queued()
		if c.front = nil; len(queued) > 0 {
			c.front = queued[0]
		}
		for i, t := range queued {
			if slices.Contains(queued[:i], t) || t.polling || t.finished {
				r.Fail("`%s` is in the queue when it must not be. A task is never queued twice, nor during a poll, nor once it is done (steps 3.1, 3.2 and 3.5).", t.name)
			}
		}
	})
	return c
}

func (c *Cast) find(w future.Waker) *task {
	for _, t := range c.tasks {
		if w == t.Task {
			return t
		}
	}
	return nil
}

func (c *Cast) queued() (tasks []*task) {
	for _, t := range c.Queued() {
		if known := c.find(t); known != nil {
			tasks = append(tasks, known)
		}
	}
	return tasks
}

// Spawn starts a task that runs body, inside each of the wrappers.
func (c *Cast) Spawn(name string, body func(*executor.Co), wrappers ...func(future.Future[bool]) future.Future[bool]) *waker.Task {
	root := executor.Async(func(co *executor.Co) bool { body(co); return true })
	for _, wrap := range wrappers {
		root = wrap(root)
	}
	t := &task{name: name}
	t.Task, _ = waker.NewTask(c, future.Func[bool](func(cx *future.Context) future.Poll[bool] {
		c.sayPolled(t, cx)
		answer := root.Poll(cx)
		_, t.finished = answer.Get()
		t.polling, t.rewoken = false, t.State() == "notified"
		return answer
	}))
	c.tasks = append(c.tasks, t)
	t.Wake()
	t.spawned = true
	c.r.Say("main", "`%s` is spawned. It %s.", name, c.placeOf(t))
	c.mustBeLast(t, wakeRule)
	return t.Task
}

func (c *Cast) sayPolled(t *task, cx *future.Context) {
	untold, front := c.polled, c.front
	c.polled, t.polling = t, true
	switch {
	case untold != nil:
		c.r.Say("executor", "`%s` is polled, straight after the poll of `%s` or inside it.", t.name, untold.name)
		c.r.Fail("A wake never polls (step 3.1), and the executor asks `finished` between any two polls (%s).", c.Steps)
	case t != front:
		c.r.Say("executor", "`%s` is polled, and it was not at the front of the queue.", t.name)
		c.r.Fail("Only the executor polls, and it takes the task that has waited longest (steps 3.1 and 3.5).")
	}
	c.r.Say("executor", "The executor takes `%s` from the front of the queue, and polls it.", t.name)
	switch {
	case c.PeekLocked():
		c.r.Fail("The queue's lock is still held, so any wake from this poll would wait for ever (step 3.5).")
	case t.State() != "running":
		c.r.Fail("Its state is `%s`, and not `running`. A poll goes through `Run`, which keeps the state true (steps 3.2 and 3.5).", t.State())
	case cx == nil || cx.Waker() != t.Task:
		c.r.Fail("The poll's waker is not the task itself, so no wake will find it (step 3.2).")
	}
}

// Schedule calls the executor's Schedule, and adds a sentence about it to the scene.
func (c *Cast) Schedule(woken *waker.Task, from *future.Context) {
	c.Executor.Schedule(woken, from)
	t := c.find(woken)
	if !t.spawned || t == c.polled && !t.polling {
		return // the spawn's sentence, or the poll's, will say where it is
	}
	who, words := "waker", "The waker that `"+t.name+"` left is called."
	if by := c.polled; by != nil && by.polling && from != nil {
		who, words = by.name, "`"+by.name+"` calls the waker that `"+t.name+"` left."
	}
	c.r.Say(who, "%s That task %s.%s", words, c.placeOf(t), c.parker.news())
	c.mustBeLast(t, wakeRule)
	if c.parker.asleep && !c.parker.unparked {
		c.r.Flag("The executor must never be left asleep while a task is queued (step 3.4).")
	}
}

// placeOf says where a task has gone.
func (c *Cast) placeOf(t *task) string {
	queued := c.queued()
	switch i := slices.Index(queued, t); {
	case i < 0 && t.State() == "idle":
		return "is idle: in no queue, it costs nothing until it is woken"
	case i < 0 && t.State() == "done":
		return "is done"
	case i < 0:
		return "is in no queue, and its state is `" + t.State() + "`"
	case i == len(queued)-1:
		return "goes to the back of the run queue"
	default:
		return "is in the run queue, ahead of `" + queued[i+1].name + "`"
	}
}

func (c *Cast) mustBeLast(t *task, rule string) {
	if queued := c.queued(); len(queued) == 0 || queued[len(queued)-1] != t || t.State() != "queued" {
		c.r.Fail("%s", rule)
	}
}

// sayAnswer tells how the latest poll ended, unless that has been told.
func (c *Cast) sayAnswer() {
	t := c.polled
	if t == nil || t.polling {
		return
	}
	c.polled = nil
	switch {
	case t.finished:
		c.r.Say(t.name, "`%s` returns `Ready`. It %s.", t.name, c.placeOf(t))
		if t.State() != "done" {
			c.r.Flag("A task that has finished must be `done`, or a late wake will have it polled again (step 3.2).")
		}
	case t.rewoken:
		c.r.Say(t.name, "`%s` returns `Pending`, but it was woken during the poll. It %s.", t.name, c.placeOf(t))
		c.mustBeLast(t, "A wake during a poll must bring one more poll, after those of the other tasks (steps 3.2 and 3.5).")
	default:
		c.r.Say(t.name, "`%s` returns `Pending`. It %s.", t.name, c.placeOf(t))
		if t.State() != "idle" || slices.Contains(c.queued(), t) {
			c.r.Fail("Nothing has woken it, so it must be idle, and in no queue (steps 3.2 and 3.5).")
		}
	}
}

// Run plays the tasks with runUntil, until all have finished.
func (c *Cast) Run(runUntil func(e *waker.Executor, finished func() bool)) {
	runUntil(c.Executor, func() bool {
		c.sayAnswer()
		return c.unfinished() == nil
	})
	if c.sayAnswer(); c.unfinished() != nil {
		c.r.Say("executor", "`RunUntil` returns, before the end of %s.", scene.List(c.unfinished()))
		c.r.Fail("It must go on until `finished` returns true (%s).", c.Steps)
	}
}

func (c *Cast) unfinished() (names []string) {
	for _, t := range c.tasks {
		if !t.finished {
			names = append(names, t.name)
		}
	}
	return names
}

// Wakers returns a chip for each waker that is not nil.
func (c *Cast) Wakers(wakers ...future.Waker) (chips []replay.Chip) {
	for _, w := range wakers {
		if t := c.find(w); t != nil {
			chips = append(chips, replay.Chip{Key: "waker " + t.name, From: t.name, Text: t.name, Note: "waker", Tone: replay.Waker})
		} else if w != nil {
			chips = append(chips, replay.Chip{Text: "another", Note: "waker", Tone: replay.Waker})
		}
	}
	return chips
}

func (c *Cast) draw(p scene.Picture) {
	chip := func(t *task, tone replay.Tone, note string) replay.Chip {
		return replay.Chip{Key: t.name, Text: t.name, Tone: tone, Note: note}
	}
	for _, t := range c.queued() {
		p.Put("queue", chip(t, replay.Blue, ""))
	}
	for _, t := range c.tasks {
		switch state := t.State(); {
		case t.polling:
			p.Put("thread", chip(t, replay.Hot, state))
		case state == "idle":
			p.Put("idle", chip(t, "", ""))
		case state == "done":
			p.Put("done", chip(t, replay.Good, ""))
		}
	}
	if c.parker.asleep && c.parker.unparked {
		p.Note("thread", "waking")
	} else if c.parker.asleep {
		p.Note("thread", "parked")
	}
}
