package reactor

import (
	"errors"

	"github.com/edo/edo/final/internal/observe"
	"github.com/edo/edo/final/internal/poller"
	"github.com/edo/edo/final/internal/sys"
	"github.com/edo/edo/final/internal/wake"
)

// An Op is one operation's wait for a Source, embedded in that operation's future.
// It may be copied until its first Poll.
type Op struct {
	source   *Source
	interest poller.Ready
	waited   bool // it may be among the waiters

	// These are guarded by source.mu, and set while the Op is among the waiters.
	waker      *wake.Waker
	prev, next *Op
}

// Reading returns an Op that waits until s can be read, or can accept.
func (s *Source) Reading() Op { return Op{source: s, interest: poller.Read} }

// Writing returns an Op that waits until s can be written, or has connected.
func (s *Source) Writing() Op { return Op{source: s, interest: poller.Write} }

// An Attempt makes one non-blocking system call, and returns its bare error.
// Short means that a TCP read or write moved some bytes but not all. That shows,
// without a second call, that the next one would block.
type Attempt func(fd int) (short bool, err error)

// Poll is the loop behind all I/O: try, and if that would block, wait and retry.
// When done is false, cx.Waker will be woken. Poll charges the budget when done is
// true, and the Op may then be polled again for another call.
func (op *Op) Poll(cx *wake.Context, attempt Attempt) (done bool, err error) {
	if !cx.Charge() {
		return false, nil
	}
	s := op.source
	for {
		seen := s.readiness.Load()
		if !seen.Has(op.interest) {
			if op.wait(cx.Waker) {
				cx.Wait(op.waits())
				return false, nil
			}
			continue
		}

		var short bool
		err := s.Control(func(fd int) (err error) {
			short, err = attempt(fd)
			return err
		})
		switch {
		case errors.Is(err, sys.EINTR):
		case errors.Is(err, sys.EAGAIN):
			s.readiness.Clear(seen, op.interest)
		default:
			// After these two events more may wait behind a short read, with no event to come.
			if short && !seen.Has(poller.Hangup|poller.Urgent) {
				s.readiness.Clear(seen, op.interest)
			}
			op.Drop()
			return true, err
		}
	}
}

func (op *Op) waits() observe.Waits {
	if op.interest == poller.Read {
		return observe.OnRead
	}
	return observe.OnWrite
}

func (op *Op) wait(waker *wake.Waker) bool {
	s := op.source
	if !s.enqueue(op, waker) {
		return false
	}
	op.waited = true
	_ = s.Control(func(fd int) error { // if s is closed, Close wakes us
		if fd != noDescriptor {
			s.reactor.poller.Rearm(fd, op.interest)
		}
		return nil
	})
	return true
}

// Drop stops waiting.
func (op *Op) Drop() {
	if op.waited {
		op.waited = false
		op.source.dequeue(op)
	}
}
