package main

import (
	"fmt"

	future "github.com/edo/edo/chapters/01-future"
	executor "github.com/edo/edo/chapters/02-executor"
	waker "github.com/edo/edo/chapters/03-waker"
	workstealing "github.com/edo/edo/chapters/06-workstealing"
	"github.com/edo/edo/internal/kit/replay"
	"github.com/edo/edo/internal/kit/scene"
)

// A watcher narrates the replay. It learns what the scheduler has done by
// comparing where the tasks are with where they were at the last event.
// It needs no lock, since the threads take turns.
type watcher struct {
	r       *scene.Recorder
	s       *workstealing.Stealing
	names   map[*waker.Task]string
	was     map[string]spot // by task, at the last event
	running [sceneWorkers]string
	asleep  [sceneWorkers]bool
	idle    []string
	done    []string
	closing bool
}

// A spot is a queue, or a worker's thread.
type spot struct {
	kind   string
	worker int
}

var global = spot{kind: "global"}

func (s spot) id() string {
	if s == global {
		return s.kind
	}
	return fmt.Sprint(s.kind, " ", s.worker)
}

// eachQueued visits every queued task, the oldest in a queue first.
func (w *watcher) eachQueued(visit func(name string, at spot)) {
	for _, t := range w.s.PeekGlobal() {
		visit(w.names[t], global)
	}
	for worker := range sceneWorkers {
		lifo, ring := w.s.PeekWorker(worker)
		if lifo != nil {
			visit(w.names[lifo], spot{"lifo", worker})
		}
		for _, t := range ring {
			visit(w.names[t], spot{"ring", worker})
		}
	}
}

// arrivals returns the tasks that have come to a queue since the last event.
func (w *watcher) arrivals(to spot) (names []string) {
	w.eachQueued(func(name string, at spot) {
		if at == to && w.was[name] != to {
			names = append(names, name)
		}
	})
	return names
}

func (w *watcher) say(thread int, format string, args ...any) {
	who := fmt.Sprint("worker ", thread)
	if thread == outside {
		who = "outside"
	}
	w.was = map[string]spot{}
	w.eachQueued(func(name string, at spot) { w.was[name] = at })
	w.r.Say(who, format, args...)
}

func (w *watcher) spawn(name string, from *future.Context, body func(*executor.Co)) *waker.Oneshot[bool] {
	root := executor.Async(func(co *executor.Co) bool { body(co); return true })
	t, handle := waker.NewTask(w, future.Func[bool](func(cx *future.Context) future.Poll[bool] {
		worker := threadOf(cx)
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
	_, own := w.s.PeekWorker(worker)
	switch was := w.was[name]; {
	case was == global && len(own) > 0:
		w.say(worker, "It is the global queue's turn, so worker %d takes `%s` from there, ahead of its own ring.", worker, name)
	case was == global:
		w.say(worker, "Worker %d has nothing of its own, so it takes `%s` from the global queue.", worker, name)
	case was.kind == "lifo":
		w.say(worker, "Worker %d runs `%s` straight from its LIFO slot, ahead of every queue.", worker, name)
	case was.worker == worker:
		w.say(worker, "Worker %d takes `%s` from the head of its own ring, with no lock.", worker, name)
	default:
		loot := append([]string{name}, w.arrivals(spot{"ring", worker})...)
		w.say(worker, "Worker %d is out of work, and steals half of worker %d's ring, rounded up: %s. It runs `%s`.", worker, was.worker, scene.List(loot), name)
	}
}

// Schedule is the scheduler's own, and also says where the task went.
func (w *watcher) Schedule(t *waker.Task, from *future.Context) {
	w.s.Schedule(t, from)
	name, thread, verb := w.names[t], threadOf(from), "spawned"
	if len(w.idle) > 0 && w.idle[0] == name {
		w.idle, verb = w.idle[1:], "woken"
	}
	spilled, requeued := w.arrivals(global), w.arrivals(spot{"ring", thread})
	switch slot := w.arrivals(spot{"lifo", thread}); {
	case thread == outside:
		w.say(thread, "`%s` is %s from outside the workers, so it goes to the global queue, and a sleeper is notified.", name, verb)
	case len(slot) == 0:
		w.say(thread, "`%s` is %s on worker %d, but does not take its LIFO slot.", name, verb, thread)
	case len(spilled) > 0 && len(requeued) > 0:
		w.say(thread, "`%s` takes the slot, but the ring is full. Room is made for %s by an overflow to the global queue: %s.", name, scene.List(requeued), scene.List(spilled))
		w.r.Still()
	case len(spilled) > 0:
		w.say(thread, "`%s` takes the slot, but the ring is full. Its older half overflows to the global queue, with the task that did not fit: %s.", name, scene.List(spilled))
		w.r.Still()
	case len(requeued) > 0:
		w.say(thread, "`%s` takes the LIFO slot, and pushes %s out to the ring, where a thief could reach it.", name, scene.List(requeued))
	default:
		w.say(thread, "`%s` is %s on worker %d, so it goes in that worker's LIFO slot, to run next.", name, verb, thread)
	}
}

func (w *watcher) draw(p scene.Picture) {
	put := func(place, name string, tone replay.Tone) {
		p.Put(place, replay.Chip{Key: name, From: "main", Text: name, Tone: tone})
	}
	w.eachQueued(func(name string, at spot) { put(at.id(), name, replay.Blue) })
	for worker, name := range w.running {
		for kind, slots := range map[string]int{"lifo": 1, "ring": sceneSlots} {
			for place := (spot{kind, worker}).id(); len(p[place].Chips) < slots; {
				p.Put(place, replay.Chip{Tone: replay.Dim})
			}
		}
		if thread := (spot{"thread", worker}).id(); name != "" {
			put(thread, name, replay.Hot)
		} else if w.asleep[worker] {
			p.Note(thread, "asleep")
		}
	}
	for _, name := range w.idle {
		put("idle", name, "")
	}
	for _, name := range w.done {
		put("done", name, replay.Good)
	}
}
