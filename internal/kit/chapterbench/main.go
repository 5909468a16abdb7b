// Chapterbench is the program that `edo bench` runs. It does one workload, on the
// chapters' runtime or on goroutines, and prints the nanoseconds for each operation.
//
//	go run ./internal/kit/chapterbench [-goroutines] [-for 100ms] [-profile FILE] NAME
package main

import (
	"flag"
	"fmt"
	"log"
	"maps"
	"os"
	"runtime"
	"runtime/pprof"
	"slices"
	"time"

	budget "github.com/edo/edo/chapters/07-budget"
)

// A batch is this many operations, shared among this many tasks where there are several.
const operations, tasks = 10_000, 20

// A workload does one batch, in two ways. Each returns how many operations it completed.
type workload struct {
	onRuntime    func(rt *budget.Runtime) int
	onGoroutines func() int
}

var workloads = map[string]workload{
	"spawn":    {spawn, goSpawn},
	"yield":    {yield, goYield},
	"pingpong": {pingpong, goPingpong},
	"mutex":    {mutex, goMutex},
	"timers":   {timers, goTimers},
	"echo":     {echo, goEcho},
}

func main() {
	log.SetFlags(0)
	goroutines := flag.Bool("goroutines", false, "use goroutines, and not the chapters")
	length := flag.Duration("for", 100*time.Millisecond, "how long to go on")
	profile := flag.String("profile", "", "write a CPU profile to this `file`")
	flag.Parse()
	w, known := workloads[flag.Arg(0)]
	if !known || flag.NArg() != 1 {
		log.Fatalf("after the flags, name one of %v", slices.Sorted(maps.Keys(workloads)))
	}

	batch := w.onGoroutines
	if !*goroutines {
		rt := must(budget.NewRuntime(runtime.GOMAXPROCS(0)))
		batch = func() int { return w.onRuntime(rt) }
	}
	if *profile != "" {
		if err := pprof.StartCPUProfile(must(os.Create(*profile))); err != nil {
			log.Fatal(err)
		}
		defer pprof.StopCPUProfile()
	}
	batch() // queues and stacks grow to their size
	done, start := 0, time.Now()
	for done == 0 || time.Since(start) < *length {
		if n := batch(); n != operations {
			log.Fatalf("%d operations were started, but the result counts %d", operations, n)
		}
		done += operations
	}
	fmt.Println(float64(time.Since(start)) / float64(done))
}

func must[T any](v T, err error) T {
	if err != nil {
		log.Fatal(err)
	}
	return v
}
