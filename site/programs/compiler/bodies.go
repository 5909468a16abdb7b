//go:build !edo

package main

//go:generate go run ../../../cmd/edo compile --strict

import (
	"time"

	"github.com/edo/edo/final/channel"
	"github.com/edo/edo/final/future"
	"github.com/edo/edo/final/lock"
	"github.com/edo/edo/final/timer"
)

func add(a, b int, delay time.Duration) future.Future[int] {
	return future.Async(func(co *future.Co) int {
		future.Await(co, timer.Sleep(delay))
		return a + b
	})
}

// sum adds up the squares of what it receives, until the channel closes.
func sum(rx *channel.Receiver[int]) future.Future[int] {
	return future.Async(func(co *future.Co) int {
		total := 0
		for {
			n, err := future.Try(co, rx.Recv())
			if err != nil {
				return total
			}
			square := n * n
			total += square
		}
	})
}

// hold keeps a lock for a while.
func hold(mu *lock.Mutex, d time.Duration) future.Future[string] {
	return future.Async(func(co *future.Co) string {
		guard := future.Await(co, mu.Lock())
		defer guard.Unlock(co)
		future.Await(co, timer.Sleep(d))
		return "done"
	})
}
