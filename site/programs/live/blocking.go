package main

import (
	"fmt"
	"sync"
	"time"

	"github.com/edo/edo/final"
	"github.com/edo/edo/final/channel"
	"github.com/edo/edo/final/future"
	"github.com/edo/edo/final/lock"
	"github.com/edo/edo/final/timer"
)

// blockUntil holds its worker until c is closed, or for a second at most.
func blockUntil(c <-chan struct{}) string {
	select { //edo:allow blocking to see who comes to the rescue
	case <-c:
		return "rescued"
	case <-time.After(time.Second):
		return "stranded"
	}
}

// inTheSlot blocks on a task that is in its own worker's LIFO slot.
func inTheSlot(co *future.Co) string {
	future.Await(co, timer.Sleep(20*time.Millisecond)) // the other workers fall asleep
	ran := make(chan struct{})
	final.Spawn(co, future.Do(func(*future.Co) { close(ran) })).Drop()
	return blockUntil(ran)
}

// inTheWheel blocks on a timer, on the worker that has just left the driver.
func inTheWheel(co *future.Co) string {
	rang := make(chan struct{})
	final.Spawn(co, future.Do(func(co *future.Co) {
		future.Await(co, timer.Sleep(100*time.Millisecond))
		close(rang)
	})).Drop()
	future.Await(co, timer.Sleep(20*time.Millisecond))
	return blockUntil(rang)
}

func rescue() {
	for _, workers := range []int{1, 2} {
		play(final.Config{Workers: workers}, func(co *future.Co) {
			fmt.Printf("Workers: %d   the slot's task is %s\n", workers, inTheSlot(co))
			fmt.Printf("Workers: %d   the timer is %s\n", workers, inTheWheel(co))
		})
	}
}

func abandon() {
	play(final.Config{MaxBlockingThreads: 1}, func(co *future.Co) {
		started, hasStarted := channel.Oneshot[bool]()
		disk := make(chan string, 1)
		first := final.SpawnBlocking(co, func() string {
			check(started.Send(nil, true))
			return <-disk
		})
		second := final.SpawnBlocking(co, func() string { return "quick" })

		future.Await(co, hasStarted)
		first.Abort()
		second.Abort()
		fmt.Println("aborted both; done:", first.Done(), second.Done())

		disk <- "slow"
		fmt.Printf("first:  %+v\n", future.Await(co, first))
		fmt.Printf("second: %+v\n", future.Await(co, second))
	})
}

// limited runs fn on the pool, once it has one of seats' permits.
func limited[T any](seats *lock.Semaphore, fn func() T) future.Future[future.Result[T]] {
	return future.TryAsync(func(co *future.Co) (v T, err error) {
		permit, err := future.Try(co, seats.Acquire(1))
		if err != nil {
			return v, err
		}
		return future.Try(co, final.SpawnBlocking(co, func() T {
			defer permit.Release(nil) // by the job, which may outlive this body
			return fn()
		}))
	})
}

// A gauge counts the calls of its job that are running.
type gauge struct {
	mu        sync.Mutex
	now, most int
}

func (g *gauge) add(n int) {
	g.mu.Lock()
	defer g.mu.Unlock()
	g.now += n
	g.most = max(g.most, g.now)
}

func (g *gauge) job() struct{} {
	g.add(1)
	defer g.add(-1)
	time.Sleep(50 * time.Millisecond)
	return struct{}{}
}

func crowd() {
	const jobs = 100
	play(final.Config{}, func(co *future.Co) {
		var plain, seated gauge
		seats := lock.NewSemaphore(4)
		var all []future.Future[future.Result[struct{}]]
		for range jobs {
			all = append(all, final.SpawnBlocking(co, plain.job), limited(seats, seated.job))
		}
		must(future.Try(co, future.TryJoin(all...)))
		fmt.Printf("SpawnBlocking:        %d jobs, at most %d at once\n", jobs, plain.most)
		fmt.Printf("limited, four seats:  %d jobs, at most %d at once\n", jobs, seated.most)
	})
}
