package main

import (
	"fmt"
	"runtime"
	"runtime/debug"
	"time"

	future "github.com/edo/edo/chapters/01-future"
	waker "github.com/edo/edo/chapters/03-waker"
	timer "github.com/edo/edo/chapters/05-timer"
	"github.com/edo/edo/internal/kit/demo"
)

func compareStores() {
	fmt.Println("Requests are answered in the order they came, and each cancels its limit.")
	fmt.Println("CPU time for one cancel:")
	fmt.Printf("\n  %14s%13s%13s\n", "timers waiting", "the heap", "the wheel")
	for _, waiting := range []int{1000, 10_000, 100_000, 1_000_000} {
		fmt.Printf("  %14s%10d ns%10d ns\n", demo.Count(waiting),
			cancelCost(new(timer.Heap), waiting).Nanoseconds(), cancelCost(new(timer.Wheel), waiting).Nanoseconds())
	}
	if runtime.GOOS == "windows" {
		fmt.Println("\nWindows counts CPU time in steps of 16 ms, so a figure may be wrong by 30 ns or more.")
	}
}

// cancelCost returns the mean cost of cancelling the oldest of the given number
// of timers. Each round cancels half of them, and then, unmeasured, starts as
// many again.
func cancelCost(store timer.Store, waiting int) time.Duration {
	const cancels = 500_000
	runtime.GC()
	defer debug.SetGCPercent(debug.SetGCPercent(-1)) // a collection would be charged to the store

	d := timer.NewDriver(waker.NewCondParker(), store)
	cx := future.NewContext(future.NoWaker{})
	deadline := time.Now().Add(time.Minute)

	var limits []*timer.SleepFuture // oldest first
	var spent time.Duration
	for range cancels / (waiting / 2) {
		for len(limits) < waiting {
			deadline = deadline.Add(time.Millisecond)
			limit := d.SleepUntil(deadline)
			limit.Poll(cx)
			limits = append(limits, limit)
		}
		spent += cpuOf(func() {
			for _, limit := range limits[:waiting/2] {
				limit.Drop()
			}
		})
		limits = limits[waiting/2:]
	}
	return spent / cancels
}
