package main

import (
	"fmt"
	"math/rand/v2"
	"runtime"
	"time"

	future "github.com/edo/edo/chapters/01-future"
	waker "github.com/edo/edo/chapters/03-waker"
	reactor "github.com/edo/edo/chapters/04-reactor"
	timer "github.com/edo/edo/chapters/05-timer"
	"github.com/edo/edo/internal/kit/demo"
)

const sleepers = 100_000

type sleep = future.Future[struct{}]

func compareSleeps() {
	fmt.Printf("%s tasks each sleep once, for between two and three seconds.\n\n", demo.Count(sleepers))
	fmt.Printf("  %-21s%11s%10s%12s%11s\n", "", "goroutines", "memory", "a task", "CPU")

	sockets := newReactor()
	defer sockets.Close()
	var parker waker.Parker = sockets
	if runtime.GOOS == "windows" {
		// There the reactor's bell is a TCP connection, and ringing it would cost more than the sleeps.
		parker = waker.NewCondParker()
	}
	onDriver := func(name string, store timer.Store) {
		d := timer.NewDriver(parker, store)
		measureSleeps(name, d, func(delay time.Duration) sleep { return d.Sleep(delay) })
	}
	onDriver("the wheel", new(timer.Wheel))
	onDriver("the heap", new(timer.Heap))
	// Last, because Go keeps the records of finished goroutines, and the
	// collector's work on them would be charged to the rows that followed.
	measureSleeps("goroutine per sleep", parker, func(delay time.Duration) sleep { return waker.Sleep(delay) })
}

func measureSleeps(name string, parker waker.Parker, newSleep func(time.Duration) sleep) {
	e := waker.NewExecutor(parker)
	random := rand.New(rand.NewPCG(1, 2))
	handles := make([]*waker.Oneshot[struct{}], sleepers)
	before := memory()

	cpu := cpuOf(func() {
		for i := range handles {
			handles[i] = waker.Spawn(e, nil, newSleep(2*time.Second+time.Duration(random.Int64N(int64(time.Second)))))
		}
		for range handles {
			e.RunNext()
		}
	})
	goroutines, held := runtime.NumGoroutine(), memory()-before
	cpu += cpuOf(func() {
		reactor.RunUntil(e, func() bool {
			for len(handles) > 0 && handles[0].Sent() {
				handles = handles[1:]
			}
			return len(handles) == 0
		})
	})
	fmt.Printf("  %-21s%11s%7d MB%10s B%8d ms\n", name, demo.Count(goroutines), held/1e6, demo.Count(held/sleepers), cpu.Milliseconds())
}

func cpuOf(run func()) time.Duration {
	before := demo.CPUTime()
	run()
	return demo.CPUTime() - before
}

// memory returns the bytes in live objects and goroutine stacks.
func memory() int64 {
	runtime.GC()
	var m runtime.MemStats
	runtime.ReadMemStats(&m)
	return int64(m.HeapAlloc + m.StackInuse)
}
