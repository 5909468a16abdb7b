package main

import (
	"fmt"
	"time"

	future "github.com/edo/edo/chapters/01-future"
	executor "github.com/edo/edo/chapters/02-executor"
	waker "github.com/edo/edo/chapters/03-waker"
	workstealing "github.com/edo/edo/chapters/06-workstealing"
	"github.com/edo/edo/internal/kit/replay"
	"github.com/edo/edo/internal/kit/scene"
)

const (
	sceneWorkers = 2
	sceneSlots   = 4 // in a ring, so that a few tasks overflow it
)

var stealingScene = scene.Scene{
	Name:  "stealing",
	Title: "One task spawns seven, on two workers whose rings have four slots. `g` takes 10 ms, and the others 1 ms each.",
	Board: []replay.Panel{
		workerPanel(0), workerPanel(1),
		{Title: "Shared", Wide: true, Places: []replay.Place{
			{ID: "global", Label: "global queue"}, {ID: "searching", Label: "searching"}, {ID: "idle", Label: "idle"}, {ID: "done", Label: "done"},
		}},
	},
	Play: playStealing,
}

func workerPanel(i int) replay.Panel {
	return replay.Panel{Title: fmt.Sprint("Worker ", i), Places: []replay.Place{
		{ID: spot{"thread", i}.id(), Label: "thread"},
		{ID: spot{"lifo", i}.id(), Label: "LIFO slot"},
		{ID: spot{"ring", i}.id(), Label: "ring"},
	}}
}

func playStealing(r *scene.Recorder) {
	w := &watcher{r: r, names: map[*waker.Task]string{}}
	var start func(int)
	w.s, start = workstealing.NewWatched(workstealing.Config{Workers: sceneWorkers, Driver: waker.NewCondParker()}, sceneSlots,
		func(worker int, p waker.Parker) waker.Parker { return turnParker{p, w, worker} })
	r.Draw(w.draw)
	r.Always(w.checkQueues)
	r.Always(w.checkSearch)
	w.say(outside, "Two workers start, with nothing to do.")
	for worker := range sceneWorkers {
		start(worker)
		w.takeTurn(outside, 0)
	}

	w.spawn("main", nil, func(co *executor.Co) {
		for _, name := range []string{"a", "b", "c", "d", "e", "f"} {
			w.spawn(name, co.Context(), w.computeFor(time.Millisecond))
		}
		executor.Await(co, w.spawn("g", co.Context(), w.computeFor(10*time.Millisecond)))
	})
	w.takeTurn(outside, time.Second) // enough for every task
	if len(w.done) < len(w.names) {
		w.say(outside, "A second has passed, and only %d of %d tasks are done.", len(w.done), len(w.names))
		for worker, unparked := range w.unparked {
			if unparked {
				r.Fail("Worker %d has been unparked, and still sleeps (step 6.1).", worker)
			}
		}
		r.Fail("No worker will ever wake. No task may be lost or stranded (steps 6.7 to 6.9, and 6.15 to 6.17).")
	}
	w.closing = true
	w.s.Close()
}

// computeFor returns a body that holds its worker for d.
func (w *watcher) computeFor(d time.Duration) func(*executor.Co) {
	return func(co *executor.Co) { w.takeTurn(threadOf(co.Context()), d) }
}

// outside is the number of the one thread that is not a worker.
const outside = sceneWorkers

func threadOf(cx *future.Context) int {
	if worker, ok := workstealing.WorkerOf(cx); ok {
		return worker
	}
	return outside
}

// takeTurn sleeps for d, and then until an instant that belongs to this thread
// alone. Virtual time moves only when every thread is asleep, so one thread runs
// at a time, and always in the same order.
func (w *watcher) takeTurn(thread int, d time.Duration) {
	const round = 10 * time.Nanosecond
	w.r.Sleep(time.Until(time.Now().Add(d).Truncate(round).Add(round + time.Duration(thread))))
}

// A turnParker reports a worker's sleeps, and makes it wait its turn after each.
type turnParker struct {
	waker.Parker
	w      *watcher
	worker int
}

func (p turnParker) Unpark() {
	p.w.unparked[p.worker] = true
	p.Parker.Unpark()
}

func (p turnParker) Park(timeout time.Duration) {
	w := p.w
	w.asleep[p.worker] = true
	if stealable, told := w.stealable(), w.told; len(stealable) == 0 {
		w.say(p.worker, "Worker %d has no task to take, and goes to sleep.", p.worker)
		if other := 1 - p.worker; w.unparked[other] && !told[other] && !w.closing {
			w.r.Flag("A worker with no task wakes nobody, or the two will wake each other for ever (steps 6.9 and 6.17).")
		}
	} else {
		w.say(p.worker, "Worker %d goes to sleep, with %s still queued.", p.worker, scene.List(stealable))
		if len(w.was[global])+len(w.was[spot{"ring", p.worker}]) > 0 {
			w.r.Flag("A worker must not sleep while its own ring or the global queue has a task (steps 6.6, 6.9 and 6.11).")
		} else if w.running[1-p.worker] != "" {
			w.r.Flag("The other worker is busy, so this one must steal before it sleeps (steps 6.5, 6.9, 6.12, 6.13 and 6.16).")
		}
	}
	if len(w.now()[spot{"lifo", p.worker}]) > 0 {
		w.r.Fail("Its LIFO slot is not empty, and no other worker can take a task from there (step 6.8).")
	}
	w.r.Sleep(0) // ends this thread's turn, for the race detector
	p.Parker.Park(timeout)
	w.takeTurn(p.worker, 0)

	notified := w.unparked[p.worker]
	w.asleep[p.worker], w.unparked[p.worker] = false, false
	switch {
	case w.closing:
	case notified:
		w.say(p.worker, "Worker %d has been notified, and wakes.", p.worker)
	default:
		w.say(p.worker, "Worker %d wakes, although it has not been notified.", p.worker)
		w.r.Flag("The driver has no news in this scene, so only a new `Unpark` of this very worker may end its park (step 6.1).")
	}
}
