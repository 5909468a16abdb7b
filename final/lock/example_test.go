package lock_test

import (
	"fmt"
	"log"
	"sync/atomic"
	"time"

	"github.com/edo/edo/final"
	"github.com/edo/edo/final/future"
	"github.com/edo/edo/final/lock"
	"github.com/edo/edo/final/timer"
)

// run runs body to its end. The runtime has one thread and a clock that jumps ahead,
// so that the examples are quick and their output never varies.
func run(body func(co *future.Co)) {
	rt, err := final.New(final.Config{CurrentThread: true, PausedClock: true})
	if err != nil {
		log.Fatal(err)
	}
	defer rt.Close()
	if _, err := final.BlockOn(rt, future.Do(body)); err != nil {
		log.Fatal(err)
	}
}

func ExampleMutex() {
	var line lock.Mutex
	call := func(name string) future.Future[struct{}] {
		return future.Do(func(co *future.Co) {
			guard := future.Await(co, line.Lock())
			defer guard.Unlock(co) // runs even if the task is aborted

			fmt.Println(name, "asks")
			future.Await(co, timer.Sleep(time.Second))
			fmt.Println(name, "is answered")
		})
	}
	run(func(co *future.Co) { future.Await(co, future.Join(call("first"), call("second"))) })
	// Output:
	// first asks
	// first is answered
	// second asks
	// second is answered
}

func ExampleRWMutex() {
	run(func(co *future.Co) {
		var m lock.RWMutex
		first, second := future.Await(co, m.RLock()), future.Await(co, m.RLock())
		writer, err := future.Try(co, timer.Timeout(time.Second, m.Lock()))
		fmt.Println("with two readers in:", err)
		writer.Unlock(co) // after an error, it holds nothing

		first.Unlock(co)
		second.Unlock(co)
		defer future.Await(co, m.Lock()).Unlock(co)
		fmt.Println("writing")
	})
	// Output:
	// with two readers in: context deadline exceeded
	// writing
}

func ExampleSemaphore() {
	run(func(co *future.Co) {
		slots, start := lock.NewSemaphore(2), timer.Now(co)
		for job := range 5 {
			permit, err := future.Try(co, slots.Acquire(1))
			if err != nil {
				return
			}
			fmt.Println("job", job, "starts at", timer.Now(co).Sub(start))
			work := future.Do(func(co *future.Co) {
				defer permit.Release(co)
				future.Await(co, timer.Sleep(time.Second))
			})
			// A task that is dropped before its first poll runs no defer.
			final.Spawn(co, future.OnDrop(work, permit.Drop))
		}
	})
	// Output:
	// job 0 starts at 0s
	// job 1 starts at 0s
	// job 2 starts at 1s
	// job 3 starts at 1s
	// job 4 starts at 2s
}

// A rate limiter: one task adds a permit each second, and each request uses one up.
func ExampleSemaphore_Add() {
	turns := lock.NewEmptySemaphore()
	run(func(co *future.Co) {
		began := timer.Now(co)
		final.Spawn(co, future.Do(func(co *future.Co) {
			for {
				future.Await(co, timer.Sleep(time.Second))
				turns.Add(co, 1)
			}
		}))
		for _, cost := range []int{1, 3} {
			permit, err := future.Try(co, turns.Acquire(cost))
			permit.Forget()
			permit.Release(co) // too late
			fmt.Println(timer.Now(co).Sub(began), err)
		}
	})
	// Output:
	// 1s <nil>
	// 4s <nil>
}

func ExampleNotify() {
	var loaded atomic.Int32
	var progress lock.Notify
	run(func(co *future.Co) {
		for range 3 {
			final.Spawn(co, future.Do(func(co *future.Co) {
				loaded.Add(1)
				progress.NotifyAll(co)
			}))
		}
		for {
			changed := progress.Notified() // before the check, so that no change is missed
			if loaded.Load() == 3 {
				changed.Drop()
				break
			}
			future.Await(co, changed)
		}
		fmt.Println("all loaded")
	})
	// Output: all loaded
}
