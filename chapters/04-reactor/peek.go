package reactor

import (
	"time"

	future "github.com/edo/edo/chapters/01-future"
	"github.com/edo/edo/internal/kit/rawsock"
)

// This file lets the demos look inside. No step uses it.

// Peek returns what the reactor remembers of c, and the waker that a reader has
// left with it, or nil.
func (c *Conn) Peek() (Ready, future.Waker) {
	ready, _ := unpack(c.source.readiness.word.Load())
	return ready, c.source.readiness.reader.Peek()
}

// PeekToken returns the token under which c is watched.
func (c *Conn) PeekToken() Token { return c.source.token }

// PeekKernel returns the first bytes that wait in the kernel, and leaves them there.
func (c *Conn) PeekKernel() []byte {
	buffer := make([]byte, 64)
	n, _ := rawsock.Peek(c.source.fd, buffer)
	return buffer[:max(n, 0)]
}

// PeekPoller has r call waited with the events of each wait, and wouldBlock for
// each EAGAIN that is reported to its poller. No other thread may be using r yet.
func (r *Reactor) PeekPoller(waited func([]Event), wouldBlock func(Ready)) {
	r.poller = narrator{r.poller, waited, wouldBlock}
}

type narrator struct {
	multiplexer
	waited     func([]Event)
	wouldBlock func(Ready)
}

func (n narrator) wait(timeout time.Duration) ([]Event, error) {
	events, err := n.multiplexer.wait(timeout)
	n.waited(events)
	return events, err
}

func (n narrator) rearm(fd int, direction Ready) {
	n.wouldBlock(direction)
	n.multiplexer.rearm(fd, direction)
}
