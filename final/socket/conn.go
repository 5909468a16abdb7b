package socket

import (
	"errors"
	"io"
	"net"

	"github.com/edo/edo/final/future"
	"github.com/edo/edo/final/internal/reactor"
	"github.com/edo/edo/final/internal/sys"
	"github.com/edo/edo/final/internal/task"
)

// A Conn is a connection: a TCP or Unix stream, or a UDP socket with one peer.
// Several tasks may use it at once, though the bytes of concurrent writes may
// interleave.
type Conn struct {
	source        *reactor.Source
	kind          *kind
	local, remote net.Addr
}

// newConn prepares fd, which has just connected. The caller fills in the source.
func (k *kind) newConn(fd int, local, remote sys.Sockaddr) *Conn {
	if k.protocol == tcp {
		sys.TuneTCP(fd)
	}
	return &Conn{kind: k, local: k.netAddr(local), remote: k.netAddr(remote)}
}

// LocalAddr returns the address of this end.
func (c *Conn) LocalAddr() net.Addr { return c.local }

// RemoteAddr returns the address of the other end.
func (c *Conn) RemoteAddr() net.Addr { return c.remote }

// Close closes the connection. Waiting and later operations fail with
// net.ErrClosed. It is safe from any goroutine, and never blocks, even with SO_LINGER:
// the system goes on sending what was written.
func (c *Conn) Close() error { return c.opError("close", c.source.Close()) }

// Drop closes a connection that nobody took from its future.
func (c *Conn) Drop() { c.Close() }

// CloseWrite ends the stream that the peer reads, and leaves the other one open.
func (c *Conn) CloseWrite() error {
	return c.opError("close", c.source.Control(func(fd int) error {
		return sys.Named("shutdown", sys.CloseWrite(fd))
	}))
}

// Control calls fn with the descriptor, so that it can set socket options. The
// function must not block, keep the descriptor or use c. On Windows, convert fd to a
// syscall.Handle.
func (c *Conn) Control(fn func(fd int) error) error {
	return c.opError("control", c.source.Control(fn))
}

// short is what a [reactor.Attempt] reports after moving n of want bytes. Only TCP
// can tell: the others stop at the end of a message, though more may be waiting.
func (c *Conn) short(n, want int) bool { return c.kind.protocol == tcp && 0 < n && n < want }

func (c *Conn) opError(op string, err error) error {
	return c.kind.opError(op, c.local, c.remote, sys.Named(op, err))
}

// Read returns a future that reads at least one byte into buf, unless buf is
// empty. Its result is the count, or io.EOF at the end of the stream. On UDP it
// reads one datagram, which may be empty, and discards what does not fit.
//
// Dropping it loses nothing: bytes are read only in the poll that is ready.
func (c *Conn) Read(buf []byte) *Read { return &Read{conn: c, buf: buf, op: c.source.Reading()} }

// A Read is the future that [Conn.Read] returns.
type Read struct {
	conn *Conn
	buf  []byte
	op   reactor.Op
}

// Poll implements [future.Future].
func (r *Read) Poll(cx *future.Context) future.Poll[future.Result[int]] {
	if len(r.buf) == 0 {
		return r.conn.pollEmpty(cx, "read", func(int) error { return nil })
	}
	buf := r.buf[:min(len(r.buf), sys.MaxTransfer)]
	var n int
	done, err := r.op.Poll(task.Of(cx).Base(), func(fd int) (short bool, err error) {
		n, err = sys.Read(fd, buf)
		return r.conn.short(n, len(buf)), err
	})
	switch {
	case !done:
		return future.Pending[future.Result[int]]()
	case err != nil:
		return count(0, r.conn.opError("read", err))
	case n == 0 && r.conn.kind.protocol != udp:
		return count(0, io.EOF)
	}
	return count(n, nil)
}

// Drop stops waiting.
func (r *Read) Drop() { r.op.Drop() }

// Write returns a future that writes all of buf. Its result is the count, which is
// less than len(buf) only with an error. On UDP, buf is one datagram.
//
// Dropping it may leave part of buf sent: [Write.Written] says how much.
func (c *Conn) Write(buf []byte) *Write { return &Write{conn: c, buf: buf, op: c.source.Writing()} }

// A Write is the future that [Conn.Write] returns.
type Write struct {
	conn    *Conn
	buf     []byte
	written int
	op      reactor.Op
}

// Poll implements [future.Future].
func (w *Write) Poll(cx *future.Context) future.Poll[future.Result[int]] {
	if len(w.buf) == 0 && w.conn.kind.protocol != udp {
		return w.conn.pollEmpty(cx, "write", writeNothing)
	}
	for {
		done, err := w.op.Poll(task.Of(cx).Base(), w.attempt)
		if !done {
			return future.Pending[future.Result[int]]()
		}
		if err != nil || w.written == len(w.buf) {
			return count(w.written, w.conn.opError("write", err))
		}
	}
}

func (w *Write) attempt(fd int) (short bool, err error) {
	rest := w.buf[w.written:]
	rest = rest[:min(len(rest), sys.MaxTransfer)]
	n, err := sys.Write(fd, rest)
	w.written += max(n, 0)
	return w.conn.short(n, len(rest)), err
}

// Written returns how many bytes have been sent so far. It stays valid after Drop.
func (w *Write) Written() int { return w.written }

// Drop stops writing.
func (w *Write) Drop() { w.op.Drop() }

// pollEmpty is a read or write of no bytes, which never waits for the peer.
func (c *Conn) pollEmpty(cx *future.Context, op string, call func(fd int) error) future.Poll[future.Result[int]] {
	if !cx.Charge() {
		return future.Pending[future.Result[int]]()
	}
	return count(0, c.opError(op, c.source.Control(call)))
}

// writeNothing fails if the stream can no longer be written. It needs no room, though
// Windows asks for some.
func writeNothing(fd int) error {
	if _, err := sys.Write(fd, nil); !errors.Is(err, sys.EAGAIN) {
		return err
	}
	return nil
}

func count(n int, err error) future.Poll[future.Result[int]] {
	return future.Ready(future.Result[int]{Value: n, Err: err})
}
