package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"net"
	"strings"
	"time"

	"github.com/edo/edo/final"
	"github.com/edo/edo/final/socket"
	"github.com/edo/edo/final/trace"
)

// request connects one client to an echo server with one worker, and prints what the
// runtime recorded. The client makes each move only when the worker is asleep.
func request() {
	rec := trace.NewRecorder(1000)
	rt := must(final.New(final.Config{Workers: 1, Trace: rec}))
	defer rt.Close()
	listener := must(socket.Listen(rt, "tcp", "127.0.0.1:0"))
	final.Spawn(rt, serve(listener)).Drop()

	waitUntilParked(rec, 1)
	client := must(net.Dial("tcp", listener.Addr().String()))
	waitUntilParked(rec, 3)
	must(io.WriteString(client, "hello"))
	must(io.ReadFull(client, make([]byte, len("hello"))))
	waitUntilParked(rec, 4)
	check(client.Close())
	waitUntilParked(rec, 5)

	fmt.Println("The server starts.")
	narrate(eventsOf(rec), "A client connects.", "It says hello.", "It hangs up.")
}

// waitUntilParked returns once every worker sleeps, after at least the given number
// of polls.
func waitUntilParked(rec *trace.Recorder, polls uint64) {
	for ; ; time.Sleep(time.Millisecond) {
		total, parked := uint64(0), true
		for _, w := range rec.Metrics()[0].Workers {
			total, parked = total+w.Polls, parked && w.Parked
		}
		if parked && total >= polls {
			return
		}
	}
}

// An event is the part of a trace's event that narrate needs: see docs/tracing.md.
type event struct {
	Cat, Ph string
	Args    struct {
		Task, Budget, BudgetLeft int
		To, Outcome              string
		Waits                    []string
	}
}

func eventsOf(rec *trace.Recorder) []event {
	var text bytes.Buffer
	check(rec.WriteJSON(&text))
	var file struct{ TraceEvents []event }
	check(json.Unmarshal(text.Bytes(), &file))
	return file.TraceEvents
}

// narrate prints a line for each event, and one of moves before each wake by a
// socket. It leaves out the turns of the driver that woke nobody.
func narrate(events []event, moves ...string) {
	polled := false
	for _, e := range events {
		say := func(format string, args ...any) {
			who := []string{"worker", "serve", "echo"}[e.Args.Task]
			fmt.Printf("    %-7s %s\n", who, fmt.Sprintf(format, args...))
		}
		switch a := e.Args; {
		case e.Cat == "readiness":
			fmt.Println(moves[0])
			moves = moves[1:]
			say("is woken by its socket")
		case e.Cat == "spawn":
			say("is spawned")
		case e.Cat == "queue":
			say("goes to the %s", map[string]string{"lifo": "LIFO slot", "ring": "ring", "global": "global queue"}[a.To])
		case e.Cat == "poll" && e.Ph == "B":
			say("is polled, with %d units", a.Budget)
		case e.Cat == "poll" && a.Outcome == "pending":
			say("is Pending, with %d left, and waits to %s", a.BudgetLeft, strings.Join(a.Waits, " or "))
			polled = true
		case e.Cat == "poll":
			say("is Ready, with %d left", a.BudgetLeft)
		case e.Cat == "park" && polled:
			say("parks")
			polled = false
		}
	}
}
