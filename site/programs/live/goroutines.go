package main

import (
	"context"
	"fmt"
	"io"
	"net/http"
	"os"
	"runtime"
	"sync"
	"time"

	"github.com/edo/edo/final"
	"github.com/edo/edo/final/bridge"
	"github.com/edo/edo/final/future"
	"github.com/edo/edo/final/socket"
	"github.com/edo/edo/final/timer"
	"github.com/edo/edo/final/trace"
)

// sum adds up a Go channel, until that is closed.
func sum(numbers <-chan int) future.Future[int] {
	return future.Async(func(co *future.Co) (total int) {
		receiver := bridge.NewReceiver(numbers)
		for {
			n, err := future.Try(co, receiver.Recv())
			if err != nil {
				return total
			}
			total += n
		}
	})
}

func adder() {
	rt := must(final.New(final.Config{}))
	defer rt.Close()

	numbers := make(chan int)
	task := final.Spawn(rt, sum(numbers))
	for n := range 5 {
		numbers <- n
	}
	close(numbers)
	fmt.Println(bridge.Wait(context.Background(), task))
}

func nested() {
	play(final.Config{}, func(co *future.Co) {
		task := final.Spawn(co, timer.Sleep(time.Millisecond))
		defer task.Drop()
		_, err := bridge.Wait(context.Background(), task) //edo:allow blocking a demo
		fmt.Println(err)
	})
}

func web() {
	rec := trace.NewRecorder(0)
	rt := must(final.New(final.Config{Trace: rec}))
	defer rt.Close()
	listener := must(socket.Listen(rt, "tcp", "127.0.0.1:0"))

	server := &http.Server{Handler: http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		fmt.Fprintln(w, "hello from net/http")
	})}
	defer server.Close()
	go func() { _ = server.Serve(bridge.Listener(listener)) }()

	for range 3 {
		time.Sleep(20 * time.Millisecond) // so that the server has to wait
		response := must(http.Get("http://" + listener.Addr().String()))
		must(io.Copy(os.Stdout, response.Body))
		response.Body.Close()
	}

	var waits, polls uint64
	for _, w := range rec.Metrics()[0].Workers {
		waits, polls = waits+w.Readiness, polls+w.Polls
	}
	fmt.Printf("waits ended by the reactor: %d\ntasks polled: %d\n", waits, polls)
}

const sleepers = 20_000

// weigh prints the memory that each kind of sleeper takes. Nothing is freed until
// the end, so that no kind can use what another has left.
func weigh() {
	rt := must(final.New(final.Config{CurrentThread: true}))
	defer rt.Close()
	spawn := func(sleeper func() future.Future[struct{}]) {
		for range sleepers {
			final.Spawn(rt, sleeper()).Drop()
		}
		must(final.BlockOn(rt, timer.Sleep(100*time.Millisecond))) // it is polled after them
	}

	fmt.Printf("Bytes of heap and stack for each of %d sleepers:\n", sleepers)
	printCost("a goroutine in time.Sleep", func() {
		var started sync.WaitGroup
		started.Add(sleepers)
		for range sleepers {
			go func() {
				started.Done()
				time.Sleep(time.Hour)
			}()
		}
		started.Wait()
	})
	printCost("a task: an Async that awaits timer.Sleep", func() {
		spawn(func() future.Future[struct{}] {
			return future.Do(func(co *future.Co) { future.Await(co, timer.Sleep(time.Hour)) })
		})
	})
	printCost("a task: timer.Sleep alone", func() {
		spawn(func() future.Future[struct{}] { return timer.Sleep(time.Hour) })
	})
}

func printCost(name string, start func()) {
	before := memory()
	start()
	fmt.Printf("%6d  %s\n", (memory()-before)/sleepers, name)
}

func memory() int64 {
	runtime.GC()
	var m runtime.MemStats
	runtime.ReadMemStats(&m)
	return int64(m.HeapAlloc + m.StackInuse)
}
