// Edo is the benchmark's workloads on final/. It is built twice: as it stands, and
// with -tags edo, which puts the state machines of its twins in place of coroutines.
package main

//go:generate go run ../../../cmd/edo compile --strict

import (
	"time"

	"github.com/edo/edo/bench/internal/job"
	"github.com/edo/edo/final"
	"github.com/edo/edo/final/future"
)

func main() {
	job.Main(map[string]func(job.Job) job.Result{
		"spawn":     timed(spawn),
		"yield":     timed(yield),
		"pingpong":  timed(pingpong),
		"fanin":     timed(fanin),
		"mutex":     timed(mutex),
		"timeout":   timed(timeout),
		"finished":  timed(finished),
		"expired":   timed(expired),
		"select":    timed(selectLoop),
		"broadcast": timed(broadcast),
		"compute":   timed(compute),
		"sleepers":  asleep(job.Weighed),
		"idle":      asleep(job.Idled),
		"crowded": func(j job.Job) job.Result {
			rt := start(j)
			job.Must(final.BlockOn(rt, sleepers(j)))
			return job.Timed(func() int { return job.Must(final.BlockOn(rt, timeout(j.Crowd()))) })
		},
		"late": func(j job.Job) job.Result {
			delays := make([]time.Duration, j.Tasks*j.Times)
			job.Must(final.BlockOn(start(j), late(j, delays)))
			return job.Percentiles(delays)
		},
		"greedy": func(j job.Job) job.Result { return besideGreed(j, final.Config{Workers: j.Workers}) },
		"unbudgeted": func(j job.Job) job.Result {
			return besideGreed(j, final.Config{Workers: j.Workers, DisableBudget: true})
		},
		"echo": serveEcho,
	})
}

func start(j job.Job) *final.Runtime { return job.Must(final.New(final.Config{Workers: j.Workers})) }

// timed spawns the workload's root, as BlockOn does, and times it.
func timed(root func(job.Job) future.Future[int]) func(job.Job) job.Result {
	return func(j job.Job) job.Result {
		rt := start(j)
		return job.Timed(func() int { return job.Must(final.BlockOn(rt, root(j))) })
	}
}

func asleep(measure func(start func() int) job.Result) func(job.Job) job.Result {
	return func(j job.Job) job.Result {
		rt := start(j)
		return measure(func() int { return job.Must(final.BlockOn(rt, sleepers(j))) })
	}
}
