package poller

import (
	"fmt"
	"os"
	"runtime"
	"sync"
	"time"

	"golang.org/x/sys/windows"

	"github.com/edo/edo/final/internal/wake"
)

const (
	maxCompletions = 256

	// To cancel a request, the kernel searches all that were submitted to its handle.
	// So each handle of AFD serves only this many sockets.
	socketsPerAFD = 32
)

// A Poller is an I/O completion port.
//
// A port does not say that a socket is ready. It says that a request has completed.
// But one request, AFD's poll, moves no bytes, and completes when a socket is ready.
// It answers once, so a socket is watched only from Rearm until its next event.
type Poller struct {
	port  windows.Handle
	alarm *time.Timer // calls Interrupt

	mu          sync.Mutex
	afds        map[int32]windows.Handle // by Token.Index / socketsPerAFD
	watches     map[int]*watch
	interrupted bool // an interrupt is in the port, or the port is closed

	// The kernel writes to a request until its completion leaves the port, even after a
	// cancel. The collector cannot see that. So until then its watch stays here, pinned.
	inFlight map[*windows.Overlapped]*watch

	// Wait's buffers.
	completions [maxCompletions]completion
	events      []Event
}

// A watch is one socket's state. It has at most one request in flight.
type watch struct {
	token       Token
	socket, afd windows.Handle

	armed    Ready     // what tasks are waiting for
	asked    Ready     // what the request in flight is about, or 0 if there is none
	reported afdEvents // the final states that have had their event

	request request
	pinner  runtime.Pinner
}

// New returns a poller that watches nothing.
func New() (*Poller, error) {
	// The port must not limit its threads: it counts the last caller of Wait as busy
	// until that thread next blocks, and another may want to wait before then.
	const anyThreads = ^uint32(0)
	port, err := windows.CreateIoCompletionPort(windows.InvalidHandle, 0, 0, anyThreads)
	if err != nil {
		return nil, os.NewSyscallError("CreateIoCompletionPort", err)
	}
	p := &Poller{port: port, afds: map[int32]windows.Handle{}, watches: map[int]*watch{}, inFlight: map[*windows.Overlapped]*watch{}}
	p.alarm = time.AfterFunc(time.Hour, p.Interrupt)
	p.alarm.Stop()
	return p, nil
}

func (p *Poller) Add(fd int, token Token) error {
	socket, err := baseSocket(fd)
	if err != nil {
		return err
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	group := token.Index / socketsPerAFD
	afd, ok := p.afds[group]
	if !ok {
		if afd, err = openAFD(p.port); err != nil {
			return err
		}
		p.afds[group] = afd
	}
	p.watches[fd] = &watch{token: token, socket: socket, afd: afd}
	return nil
}

func (p *Poller) Rearm(fd int, interest Ready) {
	p.mu.Lock()
	defer p.mu.Unlock()
	w := p.watches[fd]
	w.armed |= interest
	switch {
	case w.asked == 0:
		p.submit(w)
	case w.asked != w.armed:
		// A request cannot be changed, so complete will submit a new one.
		w.request.cancel(w.afd)
	}
}

func (p *Poller) submit(w *watch) {
	w.asked = w.armed
	w.pinner.Pin(w)
	p.inFlight[&w.request.overlapped] = w
	// AFD reports levels, not edges. To ask again about a final state would spin.
	if w.request.submit(w.afd, w.socket, eventsFor(w.asked)&^w.reported) != nil {
		w.request.fail(p.port)
	}
}

func (p *Poller) Remove(fd int) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.watches[fd].disarm()
	delete(p.watches, fd)
}

func (w *watch) disarm() {
	w.armed = 0
	if w.asked != 0 {
		w.request.cancel(w.afd)
	}
}

func (p *Poller) Wait(timeout time.Duration, room int) ([]Event, error) {
	if timeout != 0 && timeout != wake.Forever {
		// The port's own timeout ends only at a tick of the system's clock, every 15.6 ms.
		// Go's timers use a finer one.
		p.alarm.Reset(timeout)
		defer p.alarm.Stop()
		timeout = wake.Forever
	}
	// An interrupt or a cancelled request is no event, and one may be behind it.
	for p.events = p.events[:0]; len(p.events) == 0; {
		completions, err := dequeue(p.port, p.completions[:min(room, maxCompletions)], timeout)
		if len(completions) == 0 {
			return nil, err
		}
		if interrupted := p.completeAll(completions); interrupted {
			timeout = 0
		}
	}
	return p.events, nil
}

func (p *Poller) completeAll(completions []completion) (interrupted bool) {
	p.mu.Lock()
	defer p.mu.Unlock()
	for _, c := range completions {
		if c.request == nil {
			interrupted, p.interrupted = true, false
		} else {
			p.complete(p.inFlight[c.request])
		}
	}
	clear(completions)
	return interrupted
}

// complete takes w's request back from the kernel, and makes its answer an event.
func (p *Poller) complete(w *watch) {
	delete(p.inFlight, &w.request.overlapped)
	w.pinner.Unpin()
	w.asked = 0
	if w.armed == 0 { // it has been removed
		return
	}
	events, ok := w.request.answer()
	w.reported |= events & afdFinal
	ready := readyFor(events)
	if !ok {
		ready = Read | Write // the task's own call will find what is wrong
	}
	if ready != 0 {
		p.events = append(p.events, Event{w.token, ready})
	}
	if w.armed &^= ready; w.armed != 0 {
		p.submit(w)
	}
}

// Interrupt posts a completion that belongs to no request.
func (p *Poller) Interrupt() {
	p.mu.Lock()
	defer p.mu.Unlock()
	if !p.interrupted {
		p.interrupted = windows.PostQueuedCompletionStatus(p.port, 0, 0, nil) == nil
	}
}

// Close first waits for the kernel to give back every request, which takes no time once
// they are cancelled.
func (p *Poller) Close() {
	for _, w := range p.inFlight {
		w.disarm()
	}
	for len(p.inFlight) > 0 {
		completions, err := dequeue(p.port, p.completions[:], wake.Forever)
		if err != nil {
			panic(fmt.Errorf("edo: the poller is broken: %w", err)) // someone closed its handle
		}
		p.completeAll(completions)
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	p.interrupted = true // the alarm may be ringing at this moment
	for _, afd := range p.afds {
		windows.Close(afd)
	}
	windows.Close(p.port)
}
