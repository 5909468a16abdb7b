package main

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"time"

	"github.com/edo/edo/final"
	"github.com/edo/edo/final/future"
	"github.com/edo/edo/final/timer"
)

func dormant() {
	for _, current := range []bool{false, true} {
		rt := must(final.New(final.Config{CurrentThread: current}))
		task := final.Spawn(rt, timer.Sleep(time.Millisecond))
		time.Sleep(time.Second)
		fmt.Printf("CurrentThread: %-5v  done: %v\n", current, task.Done())
		check(must(final.BlockOn(rt, task)).Err)
		rt.Close()
	}
}

// abc spawns three tasks, each of which prints its letter.
func abc(co *future.Co) {
	var tasks []future.Future[future.Result[struct{}]]
	for _, letter := range []string{"a", "b", "c"} {
		say := future.Do(func(*future.Co) { fmt.Print(" ", letter) })
		tasks = append(tasks, final.Spawn(co, say))
	}
	must(future.Try(co, future.TryJoin(tasks...)))
	fmt.Println()
}

func order() {
	fmt.Print("Workers: 1          ")
	play(final.Config{Workers: 1}, abc)
	fmt.Print("CurrentThread: true ")
	play(final.Config{CurrentThread: true}, abc)
}

func refused() {
	for _, config := range []final.Config{
		{Workers: 4, CurrentThread: true},
		{PausedClock: true},
		{GlobalQueueInterval: 1},
	} {
		_, err := final.New(config)
		fmt.Println(err)
	}
}

// descend calls itself n deep, and sleeps at the bottom.
func descend(co *future.Co, n int) (depth int) {
	if n == 0 {
		future.Await(co, timer.Sleep(time.Millisecond))
		return 0
	}
	return descend(co, n-1) + 1
}

func deep() {
	play(final.Config{}, func(co *future.Co) {
		fmt.Println("slept at a depth of", descend(co, 1_000_000))
	})
}

// pinned asks Linux for the name and the CPUs of each worker's thread.
func pinned() {
	rt := must(final.New(final.Config{Workers: 2, PinWorkers: true}))
	defer rt.Close()
	worker := regexp.MustCompile(`(?s)Name:\s+(edo-\d+).*Cpus_allowed_list:\s+(\S+)`)
	var lines []string
	for _, file := range must(filepath.Glob("/proc/self/task/*/status")) {
		if found := worker.FindSubmatch(must(os.ReadFile(file))); found != nil {
			lines = append(lines, fmt.Sprintf("thread %s may run on CPU %s", found[1], found[2]))
		}
	}
	slices.Sort(lines)
	fmt.Println(strings.Join(lines, "\n"))
}

func crash() {
	play(final.Config{}, func(co *future.Co) {
		runtime.LockOSThread()
		defer runtime.UnlockOSThread()
		future.Await(co, timer.Sleep(time.Millisecond))
	})
}

// locked runs crash in a process of its own, and leaves out the stacks that Go dumps.
func locked() {
	output, err := exec.Command(must(os.Executable()), "crash").CombinedOutput()
	fmt.Printf("%s\n%v\n", regexp.MustCompile("fatal error.*").Find(output), err)
}
