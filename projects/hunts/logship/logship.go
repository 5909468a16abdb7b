// Package logship forwards a program's log to a collector, in batches. It leaves
// out debug lines, and replaces a run of equal lines with the first and a count.
package logship

import (
	"fmt"
	"strings"

	future "github.com/edo/edo/chapters/01-future"
	executor "github.com/edo/edo/chapters/02-executor"
	waker "github.com/edo/edo/chapters/03-waker"
	budget "github.com/edo/edo/chapters/07-budget"
)

// BatchSize is how many lines a full batch has.
const BatchSize = 2

// A Log gives lines, and then an error: io.EOF at a normal end.
type Log interface {
	// Next is Ready as soon as there is a line that has not been given yet.
	Next() future.Future[future.Result[string]]
}

// A Shipper forwards one log. It is for one task.
type Shipper struct {
	rt        *budget.Runtime
	log       Log
	collector *waker.Channel[[]string]

	batch   []string
	last    string // the latest line that was not left out
	repeats int    // how often it has come again
}

// New returns a shipper from log to collector.
func New(rt *budget.Runtime, log Log, collector *waker.Channel[[]string]) *Shipper {
	return &Shipper{rt: rt, log: log, collector: collector}
}

// Run forwards the whole log, and gives the error that ended it.
func (s *Shipper) Run() future.Future[error] {
	return executor.Async(func(co *executor.Co) error {
		for {
			line, err := executor.Try(co, budget.Charge(s.log.Next()))
			if err != nil {
				s.endRun(co)
				s.flush(co)
				return err
			}
			s.handle(co, strings.TrimSpace(line))
		}
	})
}

func (s *Shipper) handle(co *executor.Co, line string) {
	switch {
	case line == "" || strings.HasPrefix(line, "DEBUG"):
	case line == s.last:
		s.repeats++
	default:
		s.endRun(co)
		s.last = line
		s.add(co, line)
	}
}

// endRun reports the repeats of the last line, if it had any.
func (s *Shipper) endRun(co *executor.Co) {
	if s.repeats > 0 {
		s.add(co, fmt.Sprintf("(and %d more)", s.repeats))
		s.repeats = 0
	}
}

func (s *Shipper) add(co *executor.Co, line string) {
	if s.batch = append(s.batch, line); len(s.batch) == BatchSize {
		s.flush(co)
	}
}

// flush waits for as long as the collector has no room.
func (s *Shipper) flush(co *executor.Co) {
	if len(s.batch) > 0 {
		executor.Await(co, budget.Send(s.collector, s.batch))
		s.batch = nil // the collector owns that slice
	}
}
