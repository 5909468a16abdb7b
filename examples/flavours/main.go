// Flavours runs the same tasks on the two kinds of runtime.
//
//	go run ./examples/flavours
//
// The multi-thread flavour polls several tasks at once, so they keep their results
// apart or use a lock. The current-thread flavour polls one at a time, so they can
// share a plain variable.
package main

import (
	"cmp"
	"errors"
	"flag"
	"fmt"
	"log"
	"os"
	"os/signal"
	"time"

	"github.com/edo/edo/final"
	"github.com/edo/edo/final/future"
	"github.com/edo/edo/final/trace"
)

const tasks = 64

func main() {
	log.SetFlags(0)
	log.SetPrefix("flavours: ")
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

	const limit = 4_000_000
	for _, flavour := range []struct {
		name  string
		count func(rec *trace.Recorder, limit int) (int, error)
	}{{"multi-thread", multiThread}, {"current-thread", currentThread}} {
		start := time.Now()
		primes, err := flavour.count(rec, limit)
		if err != nil {
			log.Fatal(err)
		}
		fmt.Printf("%-14s  %d primes below %d in %v\n", flavour.name, primes, limit, time.Since(start).Round(time.Millisecond))
	}
	if err := rec.Close(); err != nil {
		log.Fatal(err)
	}
}

// multiThread gives each task a counter of its own. Sharing one would be a data race.
func multiThread(rec *trace.Recorder, limit int) (primes int, err error) {
	var counters [tasks]int
	if err := search(final.Config{ThreadName: "multi", Trace: rec}, limit, func(task int) { counters[task]++ }); err != nil {
		return 0, err
	}
	for _, n := range counters {
		primes += n
	}
	return primes, nil
}

// currentThread lets every task add to one counter, with no lock.
func currentThread(rec *trace.Recorder, limit int) (primes int, err error) {
	err = search(final.Config{CurrentThread: true, ThreadName: "current", Trace: rec}, limit, func(int) { primes++ })
	return primes, err
}

// search divides the numbers below limit among tasks. A task calls found for each
// prime.
func search(config final.Config, limit int, found func(task int)) error {
	rt, err := final.New(config)
	if err != nil {
		return err
	}
	defer rt.Close()

	var searches []future.Future[future.Result[struct{}]]
	for task := range tasks {
		searches = append(searches, final.Spawn(rt, future.Do(func(co *future.Co) {
			for n := limit * task / tasks; n < limit*(task+1)/tasks; n++ {
				if isPrime(n) {
					found(task)
				}
				if n%1024 == 0 { // nothing preempts a task, so a long computation must yield
					future.Await(co, future.Yield())
				}
			}
		})))
	}
	// The workers of a multi-thread runtime have begun. A current-thread one begins now.
	all, err := final.BlockOn(rt, future.TryJoin(searches...))
	return cmp.Or(err, all.Err)
}

func isPrime(n int) bool {
	for d := 2; d*d <= n; d++ {
		if n%d == 0 {
			return false
		}
	}
	return n > 1
}
