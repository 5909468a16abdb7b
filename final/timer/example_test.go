package timer_test

import (
	"errors"
	"fmt"
	"log"
	"time"

	"github.com/edo/edo/final"
	"github.com/edo/edo/final/future"
	"github.com/edo/edo/final/timer"
)

// run runs body on a paused clock, which jumps from one timer to the next.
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

func ExampleSleep() {
	run(func(co *future.Co) {
		start := timer.Now(co)
		future.Await(co, timer.Sleep(time.Hour))
		fmt.Println(timer.Now(co).Sub(start))
	})
	// Output: 1h0m0s
}

func ExampleTimeout() {
	run(func(co *future.Co) {
		_, err := future.Try(co, timer.Timeout(time.Second, timer.Sleep(time.Hour)))
		fmt.Println(err)
	})
	// Output: context deadline exceeded
}

func ExampleTryTimeout() {
	run(func(co *future.Co) {
		task := final.Spawn(co, timer.Sleep(time.Hour))
		defer task.Abort() // the timeout drops the handle, which only detaches the task
		_, err := future.Try(co, timer.TryTimeout(time.Second, task))
		fmt.Println(err)
	})
	// Output: context deadline exceeded
}

func ExampleInterval() {
	run(func(co *future.Co) {
		start, interval := timer.Now(co), timer.NewInterval(time.Second, timer.Skip)
		for _, work := range []time.Duration{300 * time.Millisecond, 2500 * time.Millisecond, 0, 0} {
			future.Await(co, interval.Tick())
			fmt.Println(timer.Now(co).Sub(start))
			future.Await(co, timer.Sleep(work))
		}
	})
	// Output:
	// 0s
	// 1s
	// 3.5s
	// 4s
}

func ExampleWithin() {
	rt, err := final.New(final.Config{})
	if err != nil {
		log.Fatal(err)
	}
	defer rt.Close()

	failing := future.Async(func(*future.Co) error { return errors.New("the disk is full") })
	slow := future.Map(timer.Sleep(time.Hour), func(struct{}) error { return nil })
	fmt.Println(final.BlockOn(rt, future.Join(timer.Within(time.Hour, failing), timer.Within(time.Millisecond, slow))))
	// Output: [the disk is full context deadline exceeded] <nil>
}
