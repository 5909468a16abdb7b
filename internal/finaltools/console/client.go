// Package console is `edo console`: it shows the tasks and workers of a running
// program. final/trace's report.go is the other end of the protocol.
package console

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"strings"
	"time"

	"github.com/edo/edo/final/trace"
)

const (
	protocolVersion = 1
	maxReport       = 32 << 20
	patience        = 10 * time.Second
)

// Sorts are the columns that the tasks can be sorted by, from left to right.
var Sorts = []string{"id", "name", "state", "polls", "busy", "idle", "sched"}

type query struct {
	Sort    string
	Reverse bool
	Focus   uint64
	Dump    bool
}

type report struct {
	Protocol, PID       int
	Runtimes            []runtime
	Tasks, Warned       []task
	AllTasks, AllWarned int
	Focus               *task
	Dump                []string
}

type runtime struct {
	trace.Metrics
	Polling []uint64
}

type task struct {
	ID, Parent, WokenBy                   uint64
	Name, Site, State, Cause              string
	Waits, Spans, Warnings, Awaits        []string
	Polls, Wakes, SelfWakes, ForcedYields uint64
	Busy, Idle, Scheduled, LongestPoll    time.Duration
}

// fetch asks the program at path for one report.
func fetch(ctx context.Context, path string, q query) (report, error) {
	if strings.HasPrefix(path, "@") { // to package net, that is not a file
		path = "./" + path
	}
	conn, err := new(net.Dialer).DialContext(ctx, "unix", path)
	switch {
	case nobodyListens(err):
		return report{}, fmt.Errorf("no program is listening at %s: to listen, a program calls trace's Recorder.ServeConsole", path)
	case forbidden(err):
		return report{}, fmt.Errorf("only the user who runs the program may open %s", path)
	case noUnixSockets(err):
		return report{}, fmt.Errorf("the console needs Unix sockets, and this system has none: %w", errors.ErrUnsupported)
	case err != nil:
		return report{}, err
	}
	defer conn.Close()
	limited, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	context.AfterFunc(limited, func() { conn.Close() })

	var r report
	if err = json.NewEncoder(conn).Encode(q); err == nil {
		err = json.NewDecoder(io.LimitReader(conn, maxReport)).Decode(&r)
	}
	switch {
	case ctx.Err() != nil:
		return report{}, ctx.Err()
	case err != nil && limited.Err() != nil:
		return report{}, fmt.Errorf("the program at %s did not answer within %v", path, patience)
	case r.Protocol != 0 && r.Protocol != protocolVersion:
		return report{}, fmt.Errorf("the program at %s was built with another version of Edo: use that version's edo", path)
	case err != nil || r.Protocol == 0:
		return report{}, fmt.Errorf("the program at %s sent no report: it has ended, or this is not a console's socket", path)
	}
	return r, nil
}
