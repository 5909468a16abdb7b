// Package reactor is the I/O driver: it turns the poller's events into wakes.
package reactor

import (
	"fmt"
	"net"
	"sync"
	"time"

	"github.com/edo/edo/final/internal/poller"
	"github.com/edo/edo/final/internal/wake"
)

var errClosed = fmt.Errorf("runtime is closed: %w", net.ErrClosed)

// A Reactor holds a runtime's open descriptors.
type Reactor struct {
	poller *poller.Poller
	heard  int // events in the last Turn

	mu      sync.Mutex
	records []record // indexed by Token.Index
	free    []int32
	closed  bool
}

// A record's generation rises each time it is freed, so a late event for its last
// source is not mistaken for an event of the next one.
type record struct {
	source     *Source
	generation int32
}

// New returns a reactor with no sources.
func New() (*Reactor, error) {
	p, err := poller.New()
	if err != nil {
		return nil, err
	}
	// Go opens a poller of its own at the process's first timer, and aborts if it
	// cannot. Make it do so now, before our sockets can take the last descriptor.
	time.AfterFunc(time.Hour, func() {}).Stop()
	return &Reactor{poller: p}, nil
}

// Register takes ownership of fd, which must be non-blocking. If it fails, it closes fd.
func (r *Reactor) Register(fd int) (*Source, error) { return r.RegisterWith(fd, func() {}) }

// RegisterWith is Register with a cleanup, which runs just before fd is closed.
func (r *Reactor) RegisterWith(fd int, cleanup func()) (*Source, error) {
	s := &Source{reactor: r, fd: fd, cleanup: cleanup}
	s.readiness.Set(poller.Read | poller.Write) // trying is cheaper than a turn of the driver
	if err := r.add(s); err != nil {
		cleanup()
		_ = s.release()
		return nil, err
	}
	return s, nil
}

func (r *Reactor) add(s *Source) error {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.closed {
		return errClosed
	}
	if len(r.free) == 0 {
		r.free = append(r.free, int32(len(r.records)))
		r.records = append(r.records, record{})
	}
	s.index = r.free[len(r.free)-1]
	rec := &r.records[s.index]
	if s.fd != noDescriptor {
		if err := r.poller.Add(s.fd, poller.Token{Index: s.index, Generation: rec.generation}); err != nil {
			return err
		}
	}
	rec.source, r.free = s, r.free[:len(r.free)-1]
	return nil
}

func (r *Reactor) remove(s *Source) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if s.fd != noDescriptor {
		r.poller.Remove(s.fd)
	}
	r.records[s.index] = record{generation: r.records[s.index].generation + 1}
	r.free = append(r.free, s.index)
}

// Len returns the number of open sources.
func (r *Reactor) Len() int {
	r.mu.Lock()
	defer r.mu.Unlock()
	return len(r.records) - len(r.free)
}

// Turn waits for events, for at most timeout, and appends the wakers that were waiting
// for them to woken, for the caller to call. The room parameter, which is at least 1,
// is the most events that the caller would like. Turn is for one goroutine at a time.
func (r *Reactor) Turn(timeout time.Duration, room int, woken []*wake.Waker) []*wake.Waker {
	r.heard = 0
	if timeout == 0 && r.Len() == 0 {
		return woken
	}
	events, err := r.poller.Wait(timeout, room)
	if err != nil {
		panic(fmt.Errorf("edo: the poller is broken: %w", err)) // someone closed its descriptor
	}
	r.heard = len(events)
	r.mu.Lock()
	defer r.mu.Unlock()
	for _, event := range events {
		if rec := r.records[event.Token.Index]; rec.generation == event.Token.Generation {
			woken = rec.source.becameReady(event.Ready, woken)
		}
	}
	return woken
}

// Quiet reports whether the last Turn found no event, so that none can be waiting
// behind those that it had room for. Only the caller of Turn may ask.
func (r *Reactor) Quiet() bool { return r.heard == 0 }

// Interrupt ends the present Turn's wait or, if there is none, the next one's.
func (r *Reactor) Interrupt() {
	r.mu.Lock()
	defer r.mu.Unlock()
	if !r.closed { // or the poller's descriptor may be someone else's by now
		r.poller.Interrupt()
	}
}

// Close closes every source, and the poller. No Turn may be in progress.
func (r *Reactor) Close() {
	var open []*Source
	r.mu.Lock()
	r.closed = true
	for _, rec := range r.records {
		if rec.source != nil {
			open = append(open, rec.source)
		}
	}
	r.mu.Unlock()
	for _, s := range open {
		s.Close()
	}
	r.poller.Close()
}
