// Blocking shows what a blocking call does to the other tasks on a worker, and
// how the blocking pool cures it.
//
//	go run ./examples/blocking
//
// A heartbeat shares one worker with a task that makes a slow call: first in the
// task itself, and then through final.SpawnBlocking.
package main

import (
	"errors"
	"flag"
	"fmt"
	"log"
	"os"
	"os/signal"
	"sync/atomic"
	"time"

	"github.com/edo/edo/final"
	"github.com/edo/edo/final/future"
	"github.com/edo/edo/final/timer"
	"github.com/edo/edo/final/trace"
)

const (
	period   = 10 * time.Millisecond
	callTime = 200 * time.Millisecond
)

func main() {
	log.SetFlags(0)
	log.SetPrefix("blocking: ")
	traceFile := flag.String("trace", "", "write a trace to `FILE` at the end")
	flag.Parse()
	if flag.NArg() > 0 {
		log.Fatalf("unexpected argument %q", flag.Arg(0))
	}
	interrupts := make(chan os.Signal, 1)
	signal.Notify(interrupts, os.Interrupt)
	rec, err := trace.Create(*traceFile)
	if err != nil {
		log.Fatal(err)
	}
	go func() {
		<-interrupts
		log.Fatal(errors.Join(errors.New("interrupted"), rec.Close()))
	}()

	// The sleep stands for a database driver, a C library or a long computation.
	onWorker, onPool, err := compare(rec, new(atomic.Int64), func() { time.Sleep(callTime) })
	if err := errors.Join(err, rec.Close()); err != nil {
		log.Fatal(err)
	}
	fmt.Printf("A heart beats every %v, and a call blocks for %v.\n", period, callTime)
	fmt.Printf("on the worker: %2d beats during the call\n", onWorker)
	fmt.Printf("on the pool:   %2d beats during the call\n", onPool)
}

// compare makes the call in each way, and counts the beats during each.
func compare(rec *trace.Recorder, beats *atomic.Int64, call func()) (onWorker, onPool int64, err error) {
	rt, err := final.New(final.Config{Workers: 1, Trace: rec})
	if err != nil {
		return 0, 0, err
	}
	defer rt.Close() // drops the heartbeat
	final.Spawn(rt, trace.Span("heartbeat", heartbeat(beats))).Drop()

	counted := func() int64 {
		before := beats.Load()
		call()
		return beats.Load() - before
	}
	both := future.TryAsync(func(co *future.Co) (int64, error) {
		// On the worker, which can poll nothing else meanwhile.
		onWorker = counted()
		// On the pool, while only this task waits.
		return future.Try(co, final.SpawnBlocking(co, counted))
	})
	pooled, err := final.BlockOn(rt, both)
	if err != nil {
		return 0, 0, err
	}
	return onWorker, pooled.Value, pooled.Err
}

func heartbeat(beats *atomic.Int64) future.Future[struct{}] {
	return future.Do(func(co *future.Co) {
		interval := timer.NewInterval(period, timer.Skip)
		for {
			future.Await(co, interval.Tick())
			beats.Add(1)
		}
	})
}
