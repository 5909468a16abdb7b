// Compiler measures the memory of the async bodies in the book's tour of the
// compiler. Run it with and without -tags edo.
package main

import (
	"flag"
	"fmt"
	"log"
	"runtime"
	"time"

	"github.com/edo/edo/final"
	"github.com/edo/edo/final/channel"
	"github.com/edo/edo/final/future"
	"github.com/edo/edo/final/futuretest"
	"github.com/edo/edo/final/lock"
)

func main() {
	tasks := flag.Int("tasks", 50_000, "how many tasks to put to sleep")
	flag.Parse()
	bytes, goroutines, err := weighSleepers(*tasks)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("add   %d asleep: %d bytes each, and %d goroutines\n", *tasks, bytes, goroutines)
	fmt.Printf("sum   %.1f allocations an await\n", allocationsOfSum())
	fmt.Printf("hold  dropped halfway, it unlocks: %t\n", holdUnlocks())
}

// weighSleepers returns the heap and stack that a sleeping add takes, with its task
// and its timer, and how many goroutines they need in total.
func weighSleepers(tasks int) (bytes, goroutines int, err error) {
	rt, err := final.New(final.Config{Workers: 1})
	if err != nil {
		return 0, 0, err
	}
	defer rt.Close()

	// One worker takes tasks from outside in order, so a BlockOn waits for all before it.
	settle := func() {
		if err == nil {
			_, err = final.BlockOn(rt, future.Yield())
		}
	}
	settle()
	before, idle := liveBytes(), runtime.NumGoroutine()
	for i := range tasks {
		final.Spawn(rt, add(i, 1, time.Hour))
	}
	settle()
	return (liveBytes() - before + tasks/2) / tasks, max(runtime.NumGoroutine()-idle, 0), err
}

func liveBytes() int {
	stats := collect()
	return int(stats.HeapAlloc + stats.StackInuse)
}

func collect() (stats runtime.MemStats) {
	runtime.GC()
	runtime.ReadMemStats(&stats)
	return stats
}

func allocationsOfSum() float64 {
	const awaits = 1000
	tx, rx := channel.Bounded[int](awaits)
	for i := range awaits {
		_ = tx.TrySend(nil, i) // there is room
	}
	tx.Close()
	task := futuretest.New(sum(rx))
	before := collect().Mallocs
	task.Poll()
	return float64(collect().Mallocs-before) / awaits
}

func holdUnlocks() bool {
	var mu lock.Mutex
	task := futuretest.New(hold(&mu, time.Hour))
	task.Poll()
	freeMeanwhile := isFree(&mu)
	task.Drop()
	return isFree(&mu) && !freeMeanwhile
}

func isFree(mu *lock.Mutex) bool {
	guard, free := mu.TryLock()
	guard.Drop()
	return free
}
