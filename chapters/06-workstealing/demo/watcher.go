package main

import (
	"fmt"
	"slices"

	future "github.com/edo/edo/chapters/01-future"
	executor "github.com/edo/edo/chapters/02-executor"
	waker "github.com/edo/edo/chapters/03-waker"
	workstealing "github.com/edo/edo/chapters/06-workstealing"
	"github.com/edo/edo/internal/kit/scene"
)

// A watcher narrates the replay. It learns what the scheduler has done by
// comparing where the tasks are with where they were at the last event.
// It needs no lock, since the threads take turns.
type watcher struct {
	r                *scene.Recorder
	s                *workstealing.Stealing
	names            map[*waker.Task]string
	was              queues // at the last event
	running          [sceneWorkers]string
	asleep, unparked [sceneWorkers]bool
	told             [sceneWorkers]bool // unparked, at the last event
	searching        int                // the count, at the last event
	idle, done       []string
	closing          bool
}

func (w *watcher) say(thread int, format string, args ...any) {
	who := fmt.Sprint("worker ", thread)
	if thread == outside {
		who = "outside"
	}
	words := fmt.Sprintf(format, args...)
	for worker, unparked := range w.unparked {
		if unparked && !w.told[worker] && w.asleep[worker] {
			words += fmt.Sprintf(" Worker %d is notified.", worker)
		}
	}
	w.was, w.told = w.now(), w.unparked
	w.r.Say(who, "%s", words)
}

func (w *watcher) spawn(name string, from *future.Context, body func(*executor.Co)) *waker.Oneshot[bool] {
	root := executor.Async(func(co *executor.Co) bool { body(co); return true })
	t, handle := waker.NewTask(w, future.Func[bool](func(cx *future.Context) future.Poll[bool] {
		worker := threadOf(cx)
		if worker == outside || w.running[worker] != "" {
			w.say(worker, "`%s` is polled, and not in a turn of its own on a worker.", name)
			w.r.Fail("Only `run` polls a task, with its worker's `Context` (step 6.8).")
		}
		w.running[worker] = name
		w.sayTaken(worker, name)
		answer := root.Poll(cx)
		w.running[worker] = ""
		if _, ready := answer.Get(); ready {
			w.done = append(w.done, name)
			w.say(worker, "`%s` finishes, on worker %d.", name, worker)
		} else {
			w.idle = append(w.idle, name)
			w.say(worker, "`%s` awaits the last task that it spawned, and goes idle.", name)
		}
		return answer
	}))
	w.names[t] = name
	t.WakeFrom(from)
	return handle
}

func (w *watcher) sayTaken(worker int, name string) {
	was, now := w.was, w.now()
	from, index := was.find(name)
	own := was[spot{"ring", worker}]
	switch {
	case index < 0 || from.kind == "lifo" && from.worker != worker:
		w.say(worker, "Worker %d runs `%s`, which was in %s.", worker, name, from)
		w.r.Fail("A worker takes tasks only from its own slot, from a ring or from the global queue (steps 6.5 to 6.13).")
	case from.kind == "lifo":
		w.say(worker, "Worker %d runs `%s` straight from its LIFO slot, ahead of every queue.", worker, name)
	case from == global && len(own) > 0:
		w.say(worker, "Worker %d takes `%s` from the global queue, ahead of its own ring.", worker, name)
	case from == global:
		w.say(worker, "Worker %d has nothing in its ring, so it takes `%s` from the global queue.", worker, name)
	case from.worker == worker:
		w.say(worker, "Worker %d takes `%s` from its own ring.", worker, name)
	default:
		loot := without(was[from], now[from])
		w.say(worker, "Worker %d steals %s from worker %d's ring, which held %d. It runs `%s`.", worker, scene.List(loot), from.worker, len(was[from]), name)
		if len(own)+len(was[global]) > 0 {
			w.r.Flag("A worker steals only when its own ring and the global queue are both empty (steps 6.6 and 6.9).")
		} else if !slices.Equal(loot, was[from][:(len(was[from])+1)/2]) {
			w.r.Flag("A theft takes the older half, rounded up (steps 6.12 and 6.13).")
		}
		return
	}
	if index > 0 {
		w.r.Flag("That was not the oldest task there (steps 6.6 and 6.11).")
	} else if waiting := now[spot{"lifo", worker}]; len(waiting) > 0 {
		w.r.Flag("`%s` is still in the LIFO slot. It must have the very next turn, or move to where a thief can take it (step 6.8).", waiting[0])
	}
}

// Schedule is the scheduler's own, and also says where the task went.
func (w *watcher) Schedule(t *waker.Task, from *future.Context) {
	unparked := w.unparked
	w.s.Schedule(t, from)
	name, thread, verb := w.names[t], threadOf(from), "spawned"
	if slices.Contains(w.idle, name) {
		w.idle, verb = without(w.idle, []string{name}), "woken"
	}
	was, now := w.was, w.now()
	went, _ := now.find(name)
	ring := spot{"ring", thread}
	spilled, displaced := without(now[global], append(slices.Clone(was[global]), name)), was[spot{"lifo", thread}]

	words, home := fmt.Sprintf("`%s` is %s on worker %d, and goes to %s.", name, verb, thread, went), spot{"lifo", thread}
	if went == home {
		words = fmt.Sprintf("`%s` is %s on worker %d, and takes its LIFO slot.", name, verb, thread)
	} else if thread == outside {
		words, home = fmt.Sprintf("`%s` is %s outside the workers, and goes to %s.", name, verb, went), global
	}
	if len(spilled) > 0 {
		words += fmt.Sprintf(" The ring, which held %d, overflows: the global queue gets %s.", len(was[ring]), scene.List(spilled))
	}
	if len(displaced) > 0 && slices.Contains(now[ring], displaced[0]) {
		words += fmt.Sprintf(" That pushes `%s` out to the ring, where a thief could reach it.", displaced[0])
	}
	w.say(thread, "%s", words)

	switch {
	case went != home:
		w.r.Flag("Such a task belongs in %s (step 6.7).", home)
	case len(spilled) > 0 && len(was[ring]) < sceneSlots:
		w.r.Flag("Tasks go to the global queue only when none of the ring's %d slots is free. A slot is free again once its task is popped or its theft is over (steps 6.7 and 6.10 to 6.14).", sceneSlots)
	case len(spilled) > 0 && (len(now[ring]) < sceneSlots/2 || len(spilled) < sceneSlots/2 || spilled[0] != was[ring][0]):
		w.r.Flag("An overflow moves about half a ring, oldest first (step 6.14).")
	case len(spilled) > 0:
		w.r.Still()
	case w.unparked != unparked && thread != outside && len(displaced) == 0:
		w.r.Flag("No other worker can take a task from a LIFO slot, so the sleeper has woken for nothing (step 6.7).")
	}
}
