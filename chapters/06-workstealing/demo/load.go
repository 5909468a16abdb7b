package main

import (
	"crypto/sha256"
	"fmt"
	"sync"
	"time"

	future "github.com/edo/edo/chapters/01-future"
	waker "github.com/edo/edo/chapters/03-waker"
	workstealing "github.com/edo/edo/chapters/06-workstealing"
)

// workers is fixed, so that the counts mean the same on any machine.
const workers = 4

type scheduler interface {
	waker.Scheduler
	Stats() workstealing.Stats
	Close()
}

var names = map[int]string{1: "one queue", 2: "locked queues", 3: "rings"}

// start starts the scheduler that a sitting ends in.
func start(sitting, workers int) scheduler {
	config := workstealing.Config{Workers: workers, Driver: waker.NewCondParker()}
	switch sitting {
	case 1:
		return workstealing.NewShared(workers, config.Driver)
	case 2:
		return workstealing.NewStealing(config)
	default:
		return workstealing.NewLockFree(config)
	}
}

// A batch is tasks that are waited for together.
type batch struct {
	on      scheduler
	pending sync.WaitGroup
}

// spawn starts a task that calls poll, and wakes itself for as long as that
// returns true.
func (b *batch) spawn(from *future.Context, poll func(cx *future.Context) (again bool)) {
	b.pending.Add(1)
	waker.Spawn(b.on, from, future.Func[struct{}](func(cx *future.Context) future.Poll[struct{}] {
		if poll(cx) {
			cx.Wake(cx.Waker())
			return future.Pending[struct{}]()
		}
		b.pending.Done()
		return future.Ready(struct{}{})
	}))
}

// measure calls root in a task on s, waits for all that it spawns, and closes s.
func measure(s scheduler, root func(b *batch, cx *future.Context)) (workstealing.Stats, time.Duration) {
	defer s.Close()
	b, began := &batch{on: s}, time.Now()
	b.spawn(nil, func(cx *future.Context) bool {
		root(b, cx)
		return false
	})
	b.pending.Wait()
	return s.Stats(), time.Since(began)
}

// idleFor returns a poll function that does nothing, the given number of times.
func idleFor(polls int) func(*future.Context) bool {
	return func(*future.Context) bool {
		polls--
		return polls > 0
	}
}

// compute keeps a core busy for about a tenth of a millisecond for each unit.
func compute(units int) {
	var sum [32]byte
	for range 1000 * units {
		sum = sha256.Sum256(sum[:])
	}
}

func milliseconds(d time.Duration) string { return fmt.Sprint(d.Milliseconds(), " ms") }
