// Package trace shows what a runtime is doing. docs/tracing.md is its manual.
//
// Give a [Recorder] to final.Config.Trace. It counts what happens, for
// [Recorder.Metrics]; keeps a history of each task, for [Recorder.ServeConsole];
// and keeps events, for [Recorder.WriteJSON].
//
// [Span] names a task or a part of one, and gives it attributes for [Logger].
// Those two work with no recorder.
package trace

import (
	"errors"
	"fmt"
	"os"
	"sync"

	"github.com/edo/edo/final/internal/observe"
)

type seal = observe.Seal //nolint:unused // see Recorder

// A Recorder watches the runtimes that it is given to, and keeps their counts
// after they close. Its methods are safe from any goroutine at any time.
type Recorder struct {
	seal //nolint:unused // package observe looks inside

	mu      sync.Mutex
	closers []func() error
}

// NewRecorder returns a recorder that keeps the given number of events, at 64 bytes
// each, and counts all later ones as dropped. Zero is enough for metrics and the
// console. It panics if events is negative.
func NewRecorder(events int) *Recorder {
	if events < 0 {
		panic("trace: NewRecorder with a negative number of events")
	}
	r := new(Recorder)
	observe.Of(r).Keep(events)
	return r
}

// Create is what a program's -trace flag needs. It creates or empties the named
// file, and returns a recorder of 100,000 events that [Recorder.Close] writes there.
// If path is empty it returns nil, which as Config.Trace leaves tracing off.
func Create(path string) (*Recorder, error) {
	if path == "" {
		return nil, nil
	}
	file, err := os.Create(path)
	if err != nil {
		return nil, fmt.Errorf("trace: %w", err)
	}
	r := NewRecorder(100_000)
	r.onClose(func() error { return errors.Join(r.WriteJSON(file), file.Close()) })
	return r, nil
}

func (r *Recorder) onClose(fn func() error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.closers = append(r.closers, fn)
}

// Close writes the file of [Create], and ends [Recorder.ServeConsole]. Close the
// runtimes first, so that the file shows how they ended. A second Close, or Close on
// a nil Recorder, does nothing.
func (r *Recorder) Close() (err error) {
	if r == nil {
		return nil
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	for _, closer := range r.closers {
		err = errors.Join(err, closer())
	}
	r.closers = nil
	return err
}
