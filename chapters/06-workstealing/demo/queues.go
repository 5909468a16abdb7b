package main

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	waker "github.com/edo/edo/chapters/03-waker"
	"github.com/edo/edo/internal/kit/replay"
	"github.com/edo/edo/internal/kit/scene"
)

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

func (s spot) String() string {
	switch s.kind {
	case "global":
		return "the global queue"
	case "lifo":
		return fmt.Sprintf("worker %d's LIFO slot", s.worker)
	case "ring":
		return fmt.Sprintf("worker %d's ring", s.worker)
	}
	return "no queue"
}

// queues is the names of the tasks in each queue of the replay, oldest first.
type queues map[spot][]string

// find returns where a task is, and its place in that queue, or -1.
func (q queues) find(name string) (spot, int) {
	for at, names := range q {
		if i := slices.Index(names, name); i >= 0 {
			return at, i
		}
	}
	return spot{}, -1
}

func without(names, others []string) []string {
	return slices.DeleteFunc(slices.Clone(names), func(name string) bool { return slices.Contains(others, name) })
}

// now looks into the scheduler.
func (w *watcher) now() queues {
	q := queues{}
	put := func(at spot, tasks ...*waker.Task) {
		for _, t := range tasks {
			q[at] = append(q[at], cmp.Or(w.names[t], "nil"))
		}
	}
	put(global, w.s.PeekGlobal()...)
	for worker := range sceneWorkers {
		lifo, ring := w.s.PeekWorker(worker)
		if put(spot{"ring", worker}, ring...); lifo != nil {
			put(spot{"lifo", worker}, lifo)
		}
	}
	return q
}

// stealable returns the tasks that any worker could take.
func (w *watcher) stealable() []string {
	q := w.now()
	return slices.Concat(q[global], q[spot{"ring", 0}], q[spot{"ring", 1}])
}

// checkQueues flags a task that is lost or doubled.
func (w *watcher) checkQueues() {
	everywhere := slices.Concat(append(slices.Collect(maps.Values(w.was)), w.running[:], w.idle, w.done)...)
	if slices.Contains(everywhere, "nil") {
		w.r.Fail("A ring counts a slot that holds no task (steps 6.10 to 6.13).")
	}
	for _, name := range slices.Sorted(maps.Values(w.names)) {
		switch len(everywhere) - len(without(everywhere, []string{name})) {
		case 0:
			w.r.Fail("`%s` is lost: it needs a turn, and it is in no queue (steps 6.5 to 6.14).", name)
		case 1:
		default:
			w.r.Fail("`%s` is in two places. A task must leave a queue when it is taken (steps 6.5 to 6.14).", name)
		}
	}
}

// checkSearch flags a sleeper that should have been woken, and a count that is not true.
func (w *watcher) checkSearch() {
	looking, counted, wasCounted := 0, w.s.PeekSearching(), w.searching
	w.searching = counted
	for worker := range sceneWorkers {
		if w.running[worker] == "" && (!w.asleep[worker] || w.unparked[worker]) {
			looking++
		}
	}
	switch {
	case counted < 0 || counted > looking:
		w.r.Flag("The count of searchers is wrong. A worker that sleeps or runs a task must not be in it (steps 6.9 and 6.15 to 6.17).")
	case looking > 0 || !slices.Contains(w.asleep[:], true):
	case len(w.stealable()) > 0:
		w.r.Flag("A task is stranded: it waits in a queue while a worker sleeps, and nobody is searching (steps 6.5 to 6.9, and 6.15 to 6.17).")
	case wasCounted > 0 && slices.Contains(w.asleep[:], false):
		w.r.Flag("The last searcher has stopped, and has woken nobody. A task that was left for it to find would now be stranded (step 6.16).")
	}
}

func (w *watcher) draw(p scene.Picture) {
	put := func(place, name string, tone replay.Tone) {
		p.Put(place, replay.Chip{Key: name, From: "main", Text: name, Tone: tone})
	}
	for at, names := range w.was {
		for _, name := range names {
			put(at.id(), name, replay.Blue)
		}
	}
	for worker, name := range w.running {
		for kind, slots := range map[string]int{"lifo": 1, "ring": sceneSlots} {
			for place := (spot{kind, worker}).id(); len(p[place].Chips) < slots; {
				p.Put(place, replay.Chip{Tone: replay.Dim})
			}
		}
		if thread := (spot{"thread", worker}).id(); name != "" {
			put(thread, name, replay.Hot)
		} else if w.asleep[worker] && w.unparked[worker] {
			p.Note(thread, "notified")
		} else if w.asleep[worker] {
			p.Note(thread, "asleep")
		}
	}
	p.Note("searching", "%d of %d workers", w.s.PeekSearching(), sceneWorkers)
	for _, name := range w.idle {
		put("idle", name, "")
	}
	for _, name := range w.done {
		put("done", name, replay.Good)
	}
}
