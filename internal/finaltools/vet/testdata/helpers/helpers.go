// Package helpers is another package of the user's module.
package helpers

import (
	"fmt"
	"time"

	"github.com/edo/edo/final"
	"github.com/edo/edo/final/future"
)

func Slow() { nap() } // want Slow:"blocks in time.Sleep"
func nap()  { time.Sleep(1) }

func Quick() {
	fmt.Println("hello")
	go nap()
}

func Excused() {
	time.Sleep(1) //edo:allow blocking a nanosecond
}

func Start(s future.Scope) future.Future[future.Result[int]] { // want Start:"starts"
	return final.SpawnBlocking(s, func() int { return 1 })
}

func Lazy() future.Future[struct{}] { return future.Yield() }

func Pause(co *future.Co) { future.Await(co, Lazy()) }
