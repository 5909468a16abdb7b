package main

import (
	"fmt"
	"time"

	future "github.com/edo/edo/chapters/01-future"
	"github.com/edo/edo/internal/kit/demo"
)

// tinyPolls measures the schedulers alone: the tasks do nothing but take turns.
func tinyPolls(sitting int) {
	const tasks, pollsEach = 200, 5000
	heading(demo.Count(tasks*pollsEach)+" empty polls", "shared locks", "local locks", "time")
	run := func(sitting, workers int) {
		stats, took := measure(start(sitting, workers), func(b *batch, cx *future.Context) {
			for range tasks {
				b.spawn(cx, idleFor(pollsEach))
			}
		})
		row(fmt.Sprintf("%s, workers: %d", names[sitting], workers),
			demo.Count(stats.SharedLocks), demo.Count(stats.LocalLocks), milliseconds(took))
	}
	run(1, 1)
	for earlier := 1; earlier <= sitting; earlier++ {
		run(earlier, workers)
	}
}

// overflow has one worker, so no thief makes room and the counts never vary.
func overflow() {
	const tasks = 10_000
	s, locks := start(3, 1), 0
	measure(s, func(b *batch, cx *future.Context) {
		before := s.Stats().SharedLocks
		for range tasks {
			b.spawn(cx, idleFor(1))
		}
		locks = s.Stats().SharedLocks - before
	})
	heading("One poll spawns "+demo.Count(tasks)+" tasks", "shared locks")
	row("rings, workers: 1", demo.Count(locks))
}

// needlessWakes puts a few tasks, which one worker could finish in
// microseconds, into a scheduler where many are asleep.
func needlessWakes() {
	const crowd, tasks, bursts = 16, 16, 100
	heading(fmt.Sprintf("%d bursts of %d empty tasks", bursts, tasks), "wakes/burst")
	for sitting := 2; sitting <= 3; sitting++ {
		b := &batch{on: start(sitting, crowd)}
		for range bursts {
			time.Sleep(2 * time.Millisecond) // for the workers to fall asleep
			b.spawn(nil, func(cx *future.Context) bool {
				for range tasks {
					b.spawn(cx, idleFor(1))
				}
				return false
			})
			b.pending.Wait()
		}
		row(fmt.Sprintf("%s, workers: %d", names[sitting], crowd), fmt.Sprintf("%.1f", float64(b.on.Stats().Wakes)/bursts))
		b.on.Close()
	}
}
