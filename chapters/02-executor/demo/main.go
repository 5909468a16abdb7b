// Demo runs one add and then a thousand on chapter 2's executor, written both
// by hand and as an async function. With the argument "pull" it shows a
// coroutine instead, and needs none of the steps. With "replay" it follows a few turns.
package main

import (
	"fmt"
	"os"
	"runtime"
	"slices"
	"time"

	future "github.com/edo/edo/chapters/01-future"
	executor "github.com/edo/edo/chapters/02-executor"
	"github.com/edo/edo/internal/kit/demo"
)

const delay = 200 * time.Millisecond

// A kind is one way to write the add.
type kind struct {
	name string
	add  func(a, b int, delay time.Duration) future.Future[int]
}

var kinds = []kind{
	{"AddFuture", func(a, b int, delay time.Duration) future.Future[int] { return future.Add(a, b, delay) }},
	{"AsyncAdd", executor.AsyncAdd},
}

func main() {
	switch args := os.Args[1:]; {
	case len(args) == 0:
		compare()
	case slices.Equal(args, []string{"pull"}):
		pull()
	case slices.Equal(args, []string{"replay"}):
		demo.Needs("2")
		turnsScene.Main()
	default:
		fmt.Fprintf(os.Stderr, "This demo takes no argument, \"pull\" or \"replay\", but was given %q.\n", args)
		os.Exit(2)
	}
}

func compare() {
	demo.Needs("2")
	fmt.Printf("Every add has a delay of %d ms, and is a task of its own.\n\n", delay.Milliseconds())
	fmt.Printf("  %-9s %6s %10s %9s %9s %12s\n", "", "tasks", "total", "time", "CPU", "polls")
	for _, k := range kinds {
		measure(k, 1)
		measure(k, 1000)
	}
	fmt.Println("\nMemory for each task while it waits:")
	for _, k := range kinds {
		fmt.Printf("  %-9s %6s bytes\n", k.name, demo.Count(bytesPerTask(k)))
	}
}

// sumAll spawns every future, and then awaits them one by one.
func sumAll(e *executor.Executor, adds []future.Future[int]) future.Future[int] {
	return executor.Async(func(co *executor.Co) int {
		var handles []*executor.JoinHandle[int]
		for _, add := range adds {
			handles = append(handles, executor.Spawn(e, add))
		}
		total := 0
		for _, handle := range handles {
			total += executor.Await(co, handle)
		}
		return total
	})
}

func measure(k kind, tasks int) {
	polls := 0
	adds := make([]future.Future[int], tasks)
	for i := range adds {
		add := k.add(1, 2, delay)
		adds[i] = future.Func[int](func(cx *future.Context) future.Poll[int] {
			polls++
			return add.Poll(cx)
		})
	}
	var e executor.Executor
	start, cpu := time.Now(), demo.CPUTime()
	total := executor.BlockOn(&e, sumAll(&e, adds))
	fmt.Printf("  %-9s %6s %10s %6d ms %6d ms %12s\n", k.name, demo.Count(tasks), demo.Count(total),
		time.Since(start).Milliseconds(), (demo.CPUTime() - cpu).Milliseconds(), demo.Count(polls))
}

// bytesPerTask measures the memory of an executor full of tasks that have each
// had one turn.
func bytesPerTask(k kind) int64 {
	const tasks = 10_000
	var e executor.Executor
	before := memoryInUse()
	for range tasks {
		executor.Spawn(&e, k.add(1, 2, time.Hour))
	}
	for range tasks {
		e.RunNext()
	}
	after := memoryInUse()
	runtime.KeepAlive(&e)
	return (after - before) / tasks
}

func memoryInUse() int64 {
	runtime.GC()
	var stats runtime.MemStats
	runtime.ReadMemStats(&stats)
	return int64(stats.HeapAlloc + stats.StackInuse)
}
