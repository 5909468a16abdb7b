package bridge

import (
	"errors"
	"fmt"
	"net"
	"os"
	"sync"
	"sync/atomic"
	"time"

	"github.com/edo/edo/final"
	"github.com/edo/edo/final/future"
	"github.com/edo/edo/final/internal/thread"
	"github.com/edo/edo/final/socket"
)

var errInTask = fmt.Errorf("%w: a net.Conn or net.Listener would block this task; await its socket", final.ErrNested)

// Listener wraps l as a net.Listener, for net/http and similar packages. Its
// connections are wrapped by [Conn], whose documentation applies to Accept too.
func Listener(l *socket.Listener) net.Listener { return &listener{l, newLane()} }

type listener struct {
	*socket.Listener
	accepts *lane
}

func (l *listener) Accept() (net.Conn, error) {
	r, err := block(l.accepts, l.Listener.Accept())
	switch {
	case err != nil:
		return nil, &net.OpError{Op: "accept", Net: l.Addr().Network(), Addr: l.Addr(), Err: err}
	case r.Err != nil:
		return nil, r.Err
	}
	return Conn(r.Value), nil
}

// Conn wraps c as a net.Conn, with deadlines and a CloseWrite method. Closing
// either closes both.
//
// The calling goroutine makes the system calls, and c's runtime tells it when to try.
// Inside a task, Read and Write fail with [final.ErrNested] instead of blocking.
func Conn(c *socket.Conn) net.Conn { return &conn{c, newLane(), newLane()} }

type conn struct {
	*socket.Conn
	reads, writes *lane
}

func (c *conn) Read(buf []byte) (int, error) {
	if len(buf) == 0 && c.isOpen() {
		return 0, nil // as in package net, even after the deadline
	}
	r, err := block(c.reads, c.Conn.Read(buf))
	if err != nil {
		return 0, c.opError("read", err)
	}
	return r.Value, r.Err
}

func (c *conn) Write(buf []byte) (int, error) {
	write := c.Conn.Write(buf)
	r, err := block(c.writes, write)
	if err != nil {
		return write.Written(), c.opError("write", err)
	}
	return r.Value, r.Err
}

func (c *conn) SetReadDeadline(t time.Time) error  { return c.setDeadline(t, c.reads) }
func (c *conn) SetWriteDeadline(t time.Time) error { return c.setDeadline(t, c.writes) }
func (c *conn) SetDeadline(t time.Time) error      { return c.setDeadline(t, c.reads, c.writes) }

func (c *conn) setDeadline(t time.Time, lanes ...*lane) error {
	if !c.isOpen() {
		err := c.opError("set", net.ErrClosed)
		err.Source, err.Addr = nil, c.LocalAddr()
		return err
	}
	for _, l := range lanes {
		l.deadline.Store(&t)
		l.wake() // so that a call in progress sees the new deadline
	}
	return nil
}

func (c *conn) isOpen() bool { return c.Control(func(int) error { return nil }) == nil }

// opError returns err as the socket would, or net.ErrClosed if the socket is closed.
func (c *conn) opError(op string, err error) *net.OpError {
	e, _ := errors.AsType[*net.OpError](c.Control(func(int) error { return err }))
	e.Op = op
	return e
}

// A lane is one direction of a socket. Goroutines take it in turn, so that
// concurrent writes do not interleave.
type lane struct {
	turn sync.Mutex
	*waiter
	deadline atomic.Pointer[time.Time] // the zero Time means none
}

func newLane() *lane {
	l := &lane{waiter: newWaiter()}
	l.deadline.Store(new(time.Time))
	return l
}

// block polls f until it is ready, or the lane's deadline has passed.
func block[T any](l *lane, f future.Future[T]) (v T, err error) {
	if thread.InTask() {
		return v, errInTask
	}
	l.turn.Lock()
	defer l.turn.Unlock()
	defer future.Drop(f)
	for {
		deadline := *l.deadline.Load()
		if !deadline.IsZero() && time.Until(deadline) <= 0 {
			return v, os.ErrDeadlineExceeded
		}
		if v, ready := f.Poll(&l.cx).Get(); ready {
			return v, nil
		}
		var expired <-chan time.Time
		if !deadline.IsZero() {
			expired = time.After(time.Until(deadline))
		}
		select {
		case <-l.woken:
		case <-expired:
		}
	}
}
