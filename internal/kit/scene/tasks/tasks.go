// Package tasks puts chapter 3's executor in a scene: it draws each task where
// its state says that it is, and reports every wake and poll.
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

// A Cast is an executor, and the tasks on it.
type Cast struct {
	*waker.Executor
	Asleep bool // the scene's parker sets it

	r      *scene.Recorder
	tasks  []*waker.Task
	names  map[future.Waker]string
	polled *waker.Task // the task whose poll has not been described yet
}

// New returns a cast with no tasks, whose executor sleeps on parker.
func New(r *scene.Recorder, parker waker.Parker) *Cast {
	c := &Cast{Executor: waker.NewExecutor(parker), r: r, names: map[future.Waker]string{}}
	r.Draw(c.draw)
	return c
}

// Spawn starts a task that runs body, inside each of the wrappers.
func (c *Cast) Spawn(name string, body func(*executor.Co), wrappers ...func(future.Future[bool]) future.Future[bool]) {
	root := executor.Async(func(co *executor.Co) bool { body(co); return true })
	for _, wrap := range wrappers {
		root = wrap(root)
	}
	var t *waker.Task
	t, _ = waker.NewTask(c, future.Func[bool](func(cx *future.Context) future.Poll[bool] {
		c.polled = t
		c.r.Say("executor", "The executor takes `%s` from the front of the queue, and polls it.", name)
		return root.Poll(cx)
	}))
	c.tasks = append(c.tasks, t)
	t.Wake()
	c.names[t] = name
	c.r.Say("main", "`%s` is spawned, and joins the run queue.", name)
}

// Schedule calls the executor's Schedule, and adds a sentence about it to the scene.
func (c *Cast) Schedule(t *waker.Task, from *future.Context) {
	c.Executor.Schedule(t, from)
	name, spawned := c.names[t]
	switch {
	case !spawned:
	case from != nil:
		by := c.names[from.Waker()]
		c.r.Say(by, "`%s` calls the waker that `%s` left, which moves that task from idle to the run queue.", by, name)
	case c.Asleep:
		c.r.Say("waker", "The waker that `%s` left is taken out and called. It queues the task, and unparks the executor.", name)
	default:
		c.r.Say("waker", "The waker that `%s` left is called. The task is queued, but the thread is busy.", name)
	}
}

// Finished is for RunUntil, which calls it between polls. It tells how the last
// poll ended, and reports whether every task is done.
func (c *Cast) Finished() bool {
	if t := c.polled; t != nil {
		c.polled = nil
		switch name := c.names[t]; t.State() {
		case "done":
			c.r.Say(name, "`%s` returns `Ready`. It is done, and is never polled again.", name)
		case "idle":
			c.r.Say(name, "`%s` returns `Pending` and goes idle: in no queue, it costs nothing until it is woken.", name)
		default:
			c.r.Say(name, "`%s` returns `Pending`, but it was woken during the poll, so it goes to the back of the queue.", name)
		}
	}
	return !slices.ContainsFunc(c.tasks, func(t *waker.Task) bool { return t.State() != "done" })
}

// Wakers returns a chip for each waker that is not nil.
func (c *Cast) Wakers(wakers ...future.Waker) (chips []replay.Chip) {
	for _, w := range wakers {
		if name := c.names[w]; w != nil {
			chips = append(chips, replay.Chip{Key: "waker " + name, From: name, Text: name, Note: "waker", Tone: replay.Waker})
		}
	}
	return chips
}

func (c *Cast) draw(p scene.Picture) {
	chip := func(t *waker.Task, tone replay.Tone, note string) replay.Chip {
		return replay.Chip{Key: c.names[t], Text: c.names[t], Tone: tone, Note: note}
	}
	for _, t := range c.Queued() {
		p.Put("queue", chip(t, replay.Blue, ""))
	}
	for _, t := range c.tasks {
		switch state := t.State(); state {
		case "running", "notified":
			p.Put("thread", chip(t, replay.Hot, state))
		case "idle":
			p.Put("idle", chip(t, "", ""))
		case "done":
			p.Put("done", chip(t, replay.Good, ""))
		}
	}
	if c.Asleep {
		p.Note("thread", "parked")
	}
}
