// Seeing holds the programs in the book's tour of tracing.
package main

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"log"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/edo/edo/final"
	"github.com/edo/edo/final/future"
	"github.com/edo/edo/final/timer"
	"github.com/edo/edo/final/trace"
	"github.com/edo/edo/internal/finaltools/console"
)

func main() {
	log.SetFlags(0)
	programs := map[string]func() error{"events": printEvents, "console": printConsole, "dump": printDump}
	if len(os.Args) != 2 || programs[os.Args[1]] == nil {
		log.Fatalf("name one program of %v", slices.Sorted(maps.Keys(programs)))
	}
	if err := programs[os.Args[1]](); err != nil {
		log.Fatal(err)
	}
}

func recordANap() (*trace.Recorder, error) {
	rec := trace.NewRecorder(1000)
	rt, err := final.New(final.Config{CurrentThread: true, PausedClock: true, Trace: rec})
	if err != nil {
		return nil, err
	}
	defer rt.Close()

	parent := future.Async(func(co *future.Co) error {
		child := final.Spawn(co, trace.Span("child", timer.Sleep(time.Second)))
		return future.Await(co, child).Err
	})
	failure, err := final.BlockOn(rt, trace.Span("parent", parent))
	return rec, errors.Join(failure, err)
}

// printEvents prints the part of the trace file that is about queues and polls.
func printEvents() error {
	rec, err := recordANap()
	if err != nil {
		return err
	}
	var text bytes.Buffer
	var file struct {
		TraceEvents []struct {
			Cat, Ph string
			Args    struct {
				Task, By                       int
				Name, From, To, Cause, Outcome string
				Waits                          []string
			}
		}
	}
	if err := errors.Join(rec.WriteJSON(&text), json.Unmarshal(text.Bytes(), &file)); err != nil {
		return err
	}
	names := map[int]string{}
	for _, e := range file.TraceEvents {
		a := e.Args
		if e.Cat == "spawn" {
			names[a.Task] = a.Name
		}
		if a.By != 0 {
			a.Cause = names[a.By]
		}
		if a.Waits != nil {
			a.Outcome += fmt.Sprint(" ", a.Waits)
		}
		if line, shown := map[string]string{
			"spawn i": "spawn", "queue i": "queue to " + a.To, "wake i": "wake by " + a.Cause,
			"poll B": "poll from " + a.From, "poll E": "  " + a.Outcome,
		}[e.Cat+" "+e.Ph]; shown {
			fmt.Printf("%-6s  %s\n", names[a.Task], line)
		}
	}
	return nil
}

func spawnSuspects(rt *final.Runtime) {
	dozer := future.Async(func(co *future.Co) struct{} {
		time.Sleep(150 * time.Millisecond) //edo:allow blocking it is a suspect
		return future.Await(co, timer.Sleep(time.Hour))
	})
	fidget := future.Func[int](func(cx *future.Context) future.Poll[int] {
		cx.Wake(cx.Waker())
		return future.Pending[int]()
	})
	hermit := future.Func[int](func(*future.Context) future.Poll[int] {
		return future.Pending[int]()
	})
	final.Spawn(rt, trace.Span("dozer", dozer))
	final.Spawn(rt, trace.Span("sleeper", timer.Sleep(time.Hour)))
	final.Spawn(rt, trace.Span("fidget", fidget))
	final.Spawn(rt, trace.Span("hermit", hermit))
}

// printConsole runs the suspects for a while, and does what `edo console --once` does.
func printConsole() error {
	dir, err := os.MkdirTemp("", "seeing")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	rec, socket := trace.NewRecorder(0), filepath.Join(dir, "s")
	if err := rec.ServeConsole(socket); err != nil {
		return err
	}
	defer rec.Close()
	rt, err := final.New(final.Config{CurrentThread: true, Trace: rec})
	if err != nil {
		return err
	}
	defer rt.Close()

	spawnSuspects(rt)
	if _, err := final.BlockOn(rt, future.Async(func(co *future.Co) (_ struct{}) {
		for range 1000 {
			future.Await(co, future.Yield())
		}
		return
	})); err != nil {
		return err
	}
	return console.Print(context.Background(), os.Stdout, socket, "id")
}
