package budget

import (
	"fmt"
	"slices"
	"testing"

	"github.com/edo/edo/internal/kit/explore"
	"github.com/edo/edo/internal/kit/harness"
	"github.com/edo/edo/internal/kit/sync"
)

func TestStep7_10_BothTakeTheLock(t *testing.T) {
	harness.Run(t, func(t *testing.T) {
		race(t, "7.10", func(s *explore.Scenario) {
			p := busyPool()
			checkLocking(s, "submit, on a busy pool,", &p.mu, func() { p.submit(func() {}) })
			checkLocking(s, "work", &p.mu, func() { p.work(func() {}) })
			p = NewPool(1)
			checkLocking(s, "submit, on an idle pool,", &p.mu, func() { p.submit(func() {}) })
		})
	})
}

func TestStep7_10_AThreadDrainsTheQueueAndLeaves(t *testing.T) {
	harness.Run(t, func(t *testing.T) {
		race(t, "7.10", func(s *explore.Scenario) {
			s.OnDeadlock("a job was run with mu held.\nA job may block for a long time, and meanwhile every submit would block its worker.")
			p := busyPool()
			var ran []int
			job := func(n int) func() {
				return func() {
					p.mu.Lock()
					defer p.mu.Unlock()
					if ran = append(ran, n); len(ran) > 4 {
						s.Failf("There are 4 jobs, and these have run: %v. Each must run once.", ran)
					}
				}
			}
			for n := 2; n <= 4; n++ {
				p.submit(job(n))
			}
			if s.Settle(); len(ran) > 0 {
				s.Failf("A job ran though the pool was at its limit. It must wait in the queue.")
			}
			p.work(job(1))
			if !slices.Equal(ran, []int{1, 2, 3, 4}) {
				s.Failf("work was given job 1, with 2, 3 and 4 in the queue. It ran %v.", ran)
			}
			if p.threads != 0 {
				s.Failf("The only thread has ended, and the count is %d. The pool would queue jobs for a thread that is not there.", p.threads)
			}
		})
	})
}

func TestStep7_10_JobsBlockSideBySideUpToTheLimit(t *testing.T) {
	harness.Run(t, func(t *testing.T) {
		explore.Explorable(t, "7.10")
		explore.Check(t, explore.Options{}, func(s *explore.Scenario) {
			s.OnDeadlock("submit is waiting for a job that blocks.\nIt is called on a worker, so the job must run on another thread, and without mu.")
			var disk sync.Mutex
			disk.Lock()
			p, begun := NewPool(2), 0
			for submitted := 1; submitted <= 3; submitted++ {
				p.submit(func() {
					begun++
					disk.Lock()
					defer disk.Unlock()
					s.Notef("a job ends")
				})
				if s.Settle(); begun != min(submitted, 2) {
					s.Failf("A pool with a limit of 2 was given %d jobs that block, and %d have begun.", submitted, begun)
				}
			}
			disk.Unlock()
			if s.Wait(); begun != 3 || p.threads != 0 {
				s.Failf("The threads have ended. Of 3 jobs %d have run, and the count of threads is %d.", begun, p.threads)
			}
		})
	})
}

func TestStep7_10_AJobArrivesAsTheLastThreadLeaves(t *testing.T) {
	harness.Run(t, func(t *testing.T) {
		race(t, "7.10", func(s *explore.Scenario) {
			p, ran := busyPool(), false
			s.Go("thread", func() { p.work(func() {}) })
			s.Go("worker", func() { p.submit(func() { ran = true }) })
			if s.Wait(); !ran {
				s.Failf("A job is in the queue, and no thread is left to run it.\nsubmit and work must each decide, and act on it, in one hold of mu.")
			}
		})
	})
}

func TestStep7_10_TwoJobsRaceForTheLastThread(t *testing.T) {
	harness.Run(t, func(t *testing.T) {
		race(t, "7.10", func(s *explore.Scenario) {
			p, running := NewPool(1), 0
			job := func() {
				if running++; running > 1 {
					s.Failf("Two jobs are running in a pool with a limit of 1.\nsubmit must count the thread itself, in the hold of mu in which it sees room.")
				}
				sync.Gosched()
				running--
			}
			s.Go("A", func() { p.submit(job) })
			s.Go("B", func() { p.submit(job) })
		})
	})
}

func TestStep7_10_TwoThreadsRaceForTheLastJob(t *testing.T) {
	harness.Run(t, func(t *testing.T) {
		race(t, "7.10", func(s *explore.Scenario) {
			p, ran := &Pool{limit: 2, threads: 2}, 0
			p.submit(func() { ran++ })
			const fault = "Two threads came for one job, and %s.\nSeeing that a job is there and taking it must be one hold of mu."
			for _, name := range []string{"A", "B"} {
				s.Go(name, func() {
					defer func() {
						if cause := recover(); cause != nil {
							s.Failf(fault, fmt.Sprint("one of them panicked: ", cause))
						}
					}()
					p.work(func() {})
				})
			}
			if s.Wait(); ran != 1 || p.threads != 0 {
				s.Failf(fault, fmt.Sprintf("it ran %d times. Both have ended, and the count of threads is %d", ran, p.threads))
			}
		})
	})
}
