package scratch

import (
	"errors"
	"fmt"

	future "github.com/edo/edo/chapters/01-future"
	"github.com/edo/edo/internal/kit/atomic"
	"github.com/edo/edo/internal/kit/rawsock"
	"github.com/edo/edo/internal/kit/sync"
)

// noLimit is the timeout with which poll(2) waits for ever.
const noLimit = -1

// A driver waits for every sleep and every descriptor in one call of poll(2).
// Package rawsock makes that call, or WSAPoll on Windows.
// It has no goroutine: one worker at a time calls turn.
type driver struct {
	onStart  func()
	starting sync.Once
	started  atomic.Bool

	mu      sync.Mutex // also guards the fields of each sleep and watch
	bell    [2]int     // a pipe, which holds one byte exactly when rung is true
	rung    bool
	sleeps  sleepHeap
	watches map[*watch]struct{}
}

// start opens the driver, the first time that a future needs it.
func (d *driver) start() {
	d.starting.Do(func() {
		var err error
		if d.bell[0], d.bell[1], err = openPipe(); err != nil {
			panic(fmt.Errorf("scratch: cannot open the driver's pipe: %w", err))
		}
		rawsock.CloseOnExec(d.bell[0])
		rawsock.CloseOnExec(d.bell[1])
		d.watches = map[*watch]struct{}{}
		d.started.Store(true)
		d.onStart()
	})
}

func (d *driver) stop() {
	d.mu.Lock()
	defer d.mu.Unlock()
	if d.started.Swap(false) {
		_ = rawsock.Close(d.bell[0])
		_ = rawsock.Close(d.bell[1])
	}
}

// interrupt ends the turn that is waiting, or else the next one.
func (d *driver) interrupt() {
	d.mu.Lock()
	defer d.mu.Unlock()
	d.ring()
}

// ring is interrupt for a caller that holds mu.
func (d *driver) ring() {
	if !d.rung && d.started.Load() {
		d.rung = true
		_, _ = rawsock.Write(d.bell[1], []byte{0}) // an empty pipe always has room
	}
}

// turn asks the kernel once, and returns the wakers of the waits that have ended.
func (d *driver) turn(mayWait bool) []future.Waker {
	d.mu.Lock()
	watches, fds := d.interests()
	fds = append(fds, rawsock.Entry(d.bell[0], rawsock.POLLIN))
	timeout := 0
	if mayWait {
		timeout = d.timeout()
	}
	d.mu.Unlock()

	if _, err := rawsock.Poll(fds, timeout); err != nil && !errors.Is(err, rawsock.EINTR) {
		panic(fmt.Errorf("scratch: poll: %w", err))
	}

	d.mu.Lock()
	defer d.mu.Unlock()
	if d.rung {
		d.rung = false
		_, _ = rawsock.Read(d.bell[0], make([]byte, 1))
	}
	due := d.expire()
	for i, w := range watches {
		if w.waker != nil && w.answeredBy(fds[i].Revents) { // nil if it was dropped meanwhile
			due = append(due, w.end(fds[i].Revents))
		}
	}
	return due
}
