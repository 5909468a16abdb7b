// Package job is what the benchmark says to the programs that it measures, and
// what they answer. peers/tokio/src/main.rs does the same in Rust.
//
// A program is run as PROGRAM WORKLOAD WORKERS TASKS TIMES, and prints one Result as
// JSON. For the workload "echo" it prints its address instead, and serves until killed.
package job

import (
	"encoding/json"
	"fmt"
	"log"
	"os"
	"runtime"
	"slices"
	"strings"
	"time"

	"github.com/edo/edo/internal/kit/demo"
)

// A Job is one run of a workload, in which each of Tasks tasks does one operation Times times.
type Job struct {
	Workload              string
	Workers, Tasks, Times int
}

// Args returns j as a command line.
func (j Job) Args() []string {
	return strings.Fields(fmt.Sprintln(j.Workload, j.Workers, j.Tasks, j.Times))
}

// A Result is what one run measured, by name. "done" is how many operations the
// workload counted, which must be Tasks × Times.
type Result map[string]float64

// Main runs the job that the command line names, and prints its result.
func Main(workloads map[string]func(Job) Result) {
	var j Job
	_, err := fmt.Sscan(strings.Join(os.Args[1:], " "), &j.Workload, &j.Workers, &j.Tasks, &j.Times)
	if err != nil || workloads[j.Workload] == nil {
		log.Fatalf("bad job %q: this program is for `go run ./bench` to run", os.Args[1:])
	}
	Check(json.NewEncoder(os.Stdout).Encode(workloads[j.Workload](j)))
}

// Check ends the program if err is not nil.
func Check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}

// Must returns v, or ends the program if err is not nil.
func Must[T any](v T, err error) T {
	Check(err)
	return v
}

// Timed runs work, which returns how many operations it did. It gives the time
// for each by the wall clock, and by the CPU time of all threads.
func Timed(work func() int) Result {
	before, began := demo.CPUTime(), time.Now()
	done := float64(work())
	return Result{"done": done, "ns": float64(time.Since(began)) / done, "cpu": float64(demo.CPUTime()-before) / done}
}

// Weighed runs start, which returns how many tasks it has put to sleep.
func Weighed(start func() int) Result {
	before := resident()
	done := float64(start())
	time.Sleep(200 * time.Millisecond) // for the last of them to reach its timer
	return Result{"done": done, "bytes": (resident() - before) / done}
}

func resident() float64 {
	var size, pages int
	Must(fmt.Sscan(string(Must(os.ReadFile("/proc/self/statm"))), &size, &pages))
	return float64(pages * os.Getpagesize())
}

// Idled runs start like Weighed, and measures the CPU time that the next second costs.
func Idled(start func() int) Result {
	done := float64(start())
	runtime.GC()
	time.Sleep(200 * time.Millisecond)
	before := demo.CPUTime()
	time.Sleep(time.Second)
	return Result{"done": done, "cpu": float64(demo.CPUTime()-before) / 1e3}
}

// Crowd splits the workload "crowded": Tasks go to sleep, and beside them a thousand
// more share the operations of "timeout".
func (j Job) Crowd() (timeouts Job) { return Job{Tasks: 1000, Times: j.Tasks * j.Times / 1000} }

// Percentiles sums up delays, in microseconds.
func Percentiles(delays []time.Duration) Result {
	slices.Sort(delays)
	at := func(percent int) float64 { return float64(delays[len(delays)*percent/100]) / 1e3 }
	return Result{"done": float64(len(delays)), "p50": at(50), "p99": at(99)}
}

// Nap is how long the workload "late" has a task sleep: from 1 to 11 ms, and
// seldom a whole number of them.
func Nap(task, turn int) time.Duration {
	return time.Duration(1000+(task*7919+turn*104729)%10000) * time.Microsecond
}

// Crunch is some tens of microseconds of arithmetic. It returns 1, in a way that no
// compiler can foresee: a xorshift generator never reaches zero.
func Crunch(seed int) int {
	x := uint64(seed) + 1
	for range 10_000 {
		x ^= x << 13
		x ^= x >> 7
		x ^= x << 17
	}
	return int(min(x, 1))
}

const (
	// Burst is how many operations a greedy task does before it chooses to yield.
	Burst = 200_000
	// Batch is how many values a broadcast sends before it waits for its subscribers.
	Batch = 64
	// Buffer is the size of an echo server's read.
	Buffer = 4096
)
