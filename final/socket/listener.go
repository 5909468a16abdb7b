package socket

import (
	"errors"
	"net"
	"sync/atomic"
	"time"

	"github.com/edo/edo/final/future"
	"github.com/edo/edo/final/internal/clock"
	"github.com/edo/edo/final/internal/reactor"
	"github.com/edo/edo/final/internal/sys"
	"github.com/edo/edo/final/internal/task"
)

// acceptPause is how long a listener pauses after an error. A connection for which
// there was no descriptor stays in the queue, and no event says when a descriptor
// is free. On macOS, where each try costs a client, the pause spares those that wait.
const acceptPause = 100 * time.Millisecond

// A Listener accepts connections. Several tasks may wait on it at once.
type Listener struct {
	source   *reactor.Source
	kind     *kind
	addr     net.Addr
	resumeAt atomic.Int64 // the clock.Instant at which the latest pause ends, or 0
}

// Listen listens on address, as net.Listen does. The network is "tcp", "tcp4",
// "tcp6" or "unix". With port 0 the system picks one, and [Listener.Addr] says
// which. On "tcp", a host that is empty, "0.0.0.0" or "[::]" takes both IPv4 and IPv6.
// A Unix socket's file must not exist, and is removed when the listener closes.
//
// A host that is a name, not an IP address, is looked up before Listen returns,
// which may block. In a task, await [Resolve] first.
func Listen(s future.Scope, network, address string) (*Listener, error) {
	b, err := bind(s, network, address, false)
	if err != nil {
		return nil, err
	}
	return &Listener{source: b.source, kind: b.kind, addr: b.netAddr(b.bound)}, nil
}

// Addr returns the address that l listens on.
func (l *Listener) Addr() net.Addr { return l.addr }

// Close stops listening. Waiting and later accepts fail with net.ErrClosed. It is
// safe from any goroutine.
func (l *Listener) Close() error { return l.opError("close", l.source.Close()) }

// Drop closes a listener that nobody took from its future.
func (l *Listener) Drop() { l.Close() }

func (l *Listener) opError(op string, err error) error { return l.kind.opError(op, nil, l.addr, err) }

// Accept returns a future for the next connection. Only net.ErrClosed is final.
// After another error, such as running out of descriptors, a server should just
// accept again. That does not spin: the listener first pauses for 100 ms, unless
// the runtime has no timers (Config.DisableTime). A client for which there was no
// descriptor stays in the queue, except on macOS, whose kernel closes its connection.
//
// Dropping it loses nothing: a connection is taken only in the poll that is ready.
func (l *Listener) Accept() *Accept { return &Accept{listener: l, op: l.source.Reading()} }

// An Accept is the future that [Listener.Accept] returns.
type Accept struct {
	listener *Listener
	op       reactor.Op
	pause    clock.Alarm
}

// Poll implements [future.Future].
func (a *Accept) Poll(cx *future.Context) future.Poll[future.Result[*Conn]] {
	l, in := a.listener, task.Of(cx)
	if a.resting(in) {
		return future.Pending[future.Result[*Conn]]()
	}
	var (
		fd   int
		peer sys.Sockaddr
	)
	done, err := a.op.Poll(in.Base(), func(listener int) (_ bool, err error) {
		if fd, peer, err = sys.Accept(listener); errors.Is(err, sys.ECONNABORTED) {
			err = sys.EINTR // that client gave up in the queue: try the next
		}
		return false, err
	})
	if !done {
		return future.Pending[future.Result[*Conn]]()
	}
	var conn *Conn
	if err == nil {
		conn, err = l.register(fd, peer)
	}
	if err != nil && !errors.Is(err, net.ErrClosed) && in.Clock != nil {
		l.resumeAt.Store(int64(in.Clock.Now().Add(acceptPause)))
	}
	return future.Ready(future.Result[*Conn]{Value: conn, Err: l.opError("accept", sys.Named(sys.AcceptCall, err))})
}

// resting reports whether the listener is in a pause. If so, the task will be woken.
func (a *Accept) resting(cx *task.Context) bool {
	resumeAt := a.listener.resumeAt.Load()
	if resumeAt == 0 || cx.Clock == nil {
		return false
	}
	a.pause.Stop()
	a.pause = clock.Until(clock.Instant(resumeAt))
	return !a.pause.Poll(cx.Clock, cx.Base())
}

// Drop stops waiting.
func (a *Accept) Drop() {
	a.pause.Stop()
	a.op.Drop()
}

func (l *Listener) register(fd int, peer sys.Sockaddr) (conn *Conn, err error) {
	conn = l.kind.newConn(fd, sys.LocalName(fd), peer)
	if conn.source, err = l.source.Reactor().Register(fd); err != nil {
		return nil, err
	}
	return conn, nil
}
