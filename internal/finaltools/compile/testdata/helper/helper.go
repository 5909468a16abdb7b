// Package helper is the book's example of a body that stays on a coroutine.
package helper

import (
	"time"

	"github.com/edo/edo/final/future"
	"github.com/edo/edo/final/timer"
)

func nap(co *future.Co) { future.Await(co, timer.Sleep(time.Second)) }

func answer() future.Future[int] {
	return future.Async(func(co *future.Co) int {
		nap(co)
		return 42
	})
}
