// Runtimes asks how many runtimes a program should have. It runs one small graph
// database on five, on three and on one, and measures each.
//
//	go run ./examples/runtimes
//	go run ./examples/runtimes -layout five -trace five.json
//
// The book's page "How many runtimes?" explains the layouts and the figures.
package main

import (
	"context"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"log"
	"os"
	"os/signal"
	"runtime"
	"slices"
	"syscall"
	"time"

	"github.com/edo/edo/final/trace"
)

func main() {
	log.SetFlags(0)
	log.SetPrefix("runtimes: ")
	only := flag.String("layout", "", "run only this `LAYOUT`: five, three or one")
	length := flag.Duration("for", 2*time.Second, "measure each layout for this `TIME`, up to a minute")
	busy := flag.Bool("background", true, "run background jobs, one for each CPU")
	asJSON := flag.Bool("json", false, "print each result as a line of JSON")
	traceFile := flag.String("trace", "", "write a trace to `FILE` at the end")
	flag.Parse()
	chosen := slices.DeleteFunc(slices.Clone(layouts), func(l layout) bool { return *only != "" && l.name != *only })
	switch {
	case flag.NArg() > 0:
		log.Fatalf("unexpected argument %q", flag.Arg(0))
	case len(chosen) == 0:
		log.Fatalf("there is no layout %q: use five, three or one", *only)
	case *length <= 0 || *length > time.Minute:
		log.Fatalf("-for %v: give a time above zero, and up to a minute", *length)
	}
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	rec, err := trace.Create(*traceFile)
	if err != nil {
		log.Fatal(err)
	}
	if rec == nil {
		rec = trace.NewRecorder(0) // to count the wakes
	}

	cpus := runtime.GOMAXPROCS(0)
	t := trial{length: *length, workers: cpus, graph: newGraph(), rec: rec}
	if *busy {
		t.jobs = cpus
	}
	// Workers are goroutines. If Go may run them all at once, it gives a thread to
	// each one that is awake. Then the kernel shares the CPUs among them, as it does
	// for Tokio.
	runtime.GOMAXPROCS(len(layouts[0].homes)*cpus + 2)

	if err := errors.Join(compare(ctx, t, chosen, *asJSON), rec.Close()); err != nil {
		log.Fatal(err)
	}
}

const heading = `                       p99, in ms              for each query        background
layout  queries/s   query  heartbeat   cross-wakes  sleeps  preempted   steps/s`

func compare(ctx context.Context, t trial, chosen []layout, asJSON bool) error {
	if !asJSON {
		fmt.Println(heading)
	}
	for _, l := range chosen {
		r, err := t.run(ctx, l)
		if err != nil {
			return err
		}
		if !asJSON {
			fmt.Printf("%-6s %10.0f %7.1f %10.1f %13.2f %7.2f %10.2f %9.0f\n",
				r.Layout, r.Queries, r.QueryP99, r.HeartbeatP99, r.CrossWakes, r.Voluntary, r.Involuntary, r.Steps)
		} else if err := json.NewEncoder(os.Stdout).Encode(r); err != nil {
			return err
		}
	}
	return nil
}
