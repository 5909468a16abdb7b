package cancel_test

import (
	"context"
	"fmt"
	"log"
	"time"

	"github.com/edo/edo/final"
	"github.com/edo/edo/final/cancel"
	"github.com/edo/edo/final/future"
	"github.com/edo/edo/final/timer"
)

// A shutdown asks first, and aborts only the tasks that take too long.
func Example() {
	rt, err := final.New(final.Config{CurrentThread: true, PausedClock: true})
	if err != nil {
		log.Fatal(err)
	}
	defer rt.Close()

	stop := cancel.New(context.Background())
	var workers final.JoinSet[string]
	for _, cleanup := range []time.Duration{time.Second, time.Hour} {
		workers.Spawn(rt, future.Async(func(co *future.Co) string {
			future.Await(co, stop.Done())
			future.Await(co, timer.Sleep(cleanup))
			return "saved"
		}))
	}

	stop.Cancel(rt)
	results, err := final.BlockOn(rt, workers.Drain(5*time.Second))
	if err != nil {
		log.Fatal(err)
	}
	for _, result := range results {
		fmt.Printf("%q %v\n", result.Value, result.Err)
	}
	// Output:
	// "saved" <nil>
	// "" edo: task was aborted or its runtime closed: context canceled
}
