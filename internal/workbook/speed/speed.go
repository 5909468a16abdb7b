// Package speed is `edo bench`: it races the reader's chapters against the
// reference chapters and against goroutines, on the kit's workloads.
package speed

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/edo/edo/internal/kit/step"
	"github.com/edo/edo/internal/workbook/progress"
)

// Program is the workloads' folder in a workspace.
const Program = "internal/kit/chapterbench"

const (
	// Rounds is how often each side runs each workload.
	Rounds = 5
	// FarBehind is the ratio to the reference from which a row gives advice.
	// Noise alone seldom doubles a median.
	FarBehind = 2
)

// runLimit is for one run, which takes the reference about 0.2 s.
const runLimit = 10 * time.Second

var workloads = []struct{ name, operation, advice string }{
	{"spawn", "start a task and collect its value", "Look at what runs for every new task: Schedule (6.7), the ring's push and overflow (6.10, 6.14), and whether 6.15 wakes a worker each time. The queue of step 2.1 must not copy itself on every pop."},
	{"yield", "give way, and be polled again", "Look at the worker's loop (6.6, 6.9), the ring's pop (6.11) and Task.Run (3.2). A shared lock or a look at the driver on every turn is the usual cause."},
	{"pingpong", "send a value to another task and get one back", "Look at whether a wake stays on its worker: the channel must pass its Context on (3.9, 3.10), so that the task reaches the LIFO slot (6.7, 6.8)."},
	{"mutex", "take a contended lock, yield, and unlock", "Look at Lock and Unlock (7.7, 7.8). Waking more than one waiter, or searching the line of waiters, grows with the number of tasks."},
	{"timers", "set one of 10,000 timers, and cancel it", "Look at registering and cancelling (5.5, 5.8), and at the wheel (5.11, 5.12). None should walk a list, and 5.5 should interrupt the driver only for a new nearest timer."},
	{"echo", "echo 64 bytes over TCP", "Look for system calls and allocations that are made for each message: in the poller (4.3, 4.4), pollIO (4.10), Read and Write (4.12, 4.13), and the server's loop (7.12)."},
}

// A Row is one workload's medians, in nanoseconds for each operation.
type Row struct {
	Workload   string  `json:"workload"`
	Operation  string  `json:"operation"`
	Yours      float64 `json:"yours_ns"` // zero if Failure is set
	Reference  float64 `json:"reference_ns"`
	Goroutines float64 `json:"goroutines_ns"`
	Ratio      float64 `json:"ratio"` // yours divided by the reference
	Failure    string  `json:"failure,omitempty"`
	Advice     string  `json:"advice,omitempty"` // set when yours failed or is far behind
}

// Race builds both runtimes, and runs every workload. The sides take turns, so
// that a change in the machine's load falls on all of them.
func Race(ctx context.Context, c progress.Checker) ([]Row, error) {
	scratch, err := os.MkdirTemp("", "edo-bench-")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(scratch)
	solved, err := c.Workspace.Book.Create(filepath.Join(scratch, "solved"))
	if err != nil {
		return nil, err
	}
	if _, err := solved.Solve(func(step.ID) bool { return true }); err != nil {
		return nil, err
	}
	// Windows needs the ending, and other systems ignore it.
	yours, reference := filepath.Join(scratch, "yours.exe"), filepath.Join(scratch, "reference.exe")
	if err := c.Build(ctx, c.Workspace.Dir, "-o", yours, "./"+Program); err != nil {
		return nil, err
	}
	if err := c.Build(ctx, solved.Dir, "-o", reference, "./"+Program); err != nil {
		return nil, err
	}

	var rows []Row
	for _, w := range workloads {
		mine := side{command: []string{yours, w.name}}
		ours := side{command: []string{reference, w.name}}
		gos := side{command: []string{reference, "-goroutines", w.name}}
		for range Rounds {
			mine.run(ctx)
			ours.run(ctx)
			gos.run(ctx)
		}
		if ctx.Err() != nil {
			return nil, ctx.Err()
		}
		if err := errors.Join(ours.err, gos.err); err != nil {
			return nil, fmt.Errorf("%s failed on code that is not yours: %w", w.name, err)
		}
		row := Row{Workload: w.name, Operation: w.operation, Reference: ours.median(), Goroutines: gos.median()}
		if mine.err != nil {
			row.Failure = mine.err.Error()
		} else {
			row.Yours = mine.median()
			row.Ratio = row.Yours / row.Reference
		}
		if mine.err != nil || row.Ratio >= FarBehind {
			row.Advice = w.advice
		}
		rows = append(rows, row)
	}
	return rows, nil
}

// A side is one program's runs of one workload. After a failure it runs no more.
type side struct {
	command []string
	times   []float64
	err     error
}

func (s *side) run(ctx context.Context) {
	if s.err != nil {
		return
	}
	ctx, cancel := context.WithTimeout(ctx, runLimit)
	defer cancel()
	var tail lastBytes // the reader's code may print, and the result comes last
	var complaint progress.FirstBytes
	cmd := exec.CommandContext(ctx, s.command[0], s.command[1:]...)
	cmd.Stdout, cmd.Stderr = &tail, &complaint
	err := cmd.Run()
	words := strings.Fields("none " + string(tail))
	nanoseconds, unreadable := strconv.ParseFloat(words[len(words)-1], 64)
	switch said, _, _ := strings.Cut(string(complaint), "\n\n"); {
	case ctx.Err() != nil:
		s.err = fmt.Errorf("it had not finished after %s: it hangs, or is very slow", runLimit)
	case err != nil:
		s.err = fmt.Errorf("it stopped with %w: %s", err, strings.TrimSpace(said))
	case unreadable != nil:
		s.err = errors.New("its result was mixed with what your code prints")
	default:
		s.times = append(s.times, nanoseconds)
	}
}

func (s *side) median() float64 { return slices.Sorted(slices.Values(s.times))[len(s.times)/2] }

type lastBytes []byte

func (b *lastBytes) Write(p []byte) (int, error) {
	*b = append(*b, p...)
	*b = (*b)[max(0, len(*b)-100):]
	return len(p), nil
}
