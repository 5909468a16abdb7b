package tlsstream

import (
	"crypto/tls"
	"errors"
	"net"
	"sync/atomic"

	"github.com/edo/edo/final/future"
	"github.com/edo/edo/final/lock"
	"github.com/edo/edo/final/stream"
)

// A Conn is a TLS connection whose handshake is done. It is a [stream.AnyConn].
//
// Several tasks may use it at once. A read and a write go on at the same time; two
// reads, or two writes, take turns.
type Conn struct {
	tls    *tls.Conn
	wire   *wire
	closed atomic.Bool
}

// ConnectionState returns what the handshake agreed on.
func (c *Conn) ConnectionState() tls.ConnectionState { return c.tls.ConnectionState() }

// Transport returns the connection below c. To read or write it would corrupt c.
func (c *Conn) Transport() stream.AnyConn { return c.wire.transport }

// Read returns a future that reads at least one byte into buf, unless buf is empty.
// Its result is the count, or io.EOF after the peer's close_notify. If the transport
// ends without that, anybody may have cut the stream short, and the error matches
// io.ErrUnexpectedEOF.
//
// Dropping it loses nothing, and c stays usable.
func (c *Conn) Read(buf []byte) stream.Count {
	return &read{conn: c, buf: buf, turn: turn{lock: *c.wire.readTurn.Lock()}, fill: fill{wire: c.wire}}
}

// Write returns a future that encrypts all of buf, and writes it to the transport. Its
// result is the count, which is less than len(buf) only with an error.
//
// Dropping it may leave part of buf accepted: its Written method says how much. Up to
// 16 KiB of that part may be unsent. The next Write, even of no bytes, or CloseWrite
// sends them first, so c stays usable.
func (c *Conn) Write(buf []byte) stream.Count { return c.newWrite(buf, false) }

// CloseWrite returns a future that sends close_notify, which ends the stream that the
// peer reads. Reading goes on. As in crypto/tls, the transport stays open both ways.
//
// If it is dropped, close_notify may or may not be sent. Call it again to be sure.
func (c *Conn) CloseWrite() future.Future[error] {
	return future.Map(c.newWrite(nil, true), func(r future.Result[int]) error { return r.Err })
}

// Close closes the transport at once. Waiting and later operations fail with
// net.ErrClosed. It is safe from any goroutine.
//
// It cannot wait, so it sends nothing. Await CloseWrite first, or the peer will see a
// stream that was cut short.
func (c *Conn) Close() error {
	if c.closed.Swap(true) {
		return net.ErrClosed
	}
	return c.wire.Close()
}

// Drop closes a connection that nobody took from its future.
func (c *Conn) Drop() { c.Close() }

// A turn is one future's hold on one direction.
type turn struct {
	lock  lock.Lock
	guard lock.Guard
	held  bool
}

func (t *turn) take(cx *future.Context) bool {
	if !t.held {
		t.guard, t.held = t.lock.Poll(cx).Get()
	}
	return t.held
}

func (t *turn) end(s future.Scope) {
	t.lock.Drop()
	t.guard.Unlock(s)
	t.held = false
}

// finish ends the turn, and gives the future's result.
func (t *turn) finish(cx *future.Context, n int, err error) future.Poll[future.Result[int]] {
	t.end(cx)
	return future.Ready(future.ResultOf(n, err))
}

type read struct {
	conn *Conn
	buf  []byte
	turn turn
	fill fill
}

func (r *read) Poll(cx *future.Context) future.Poll[future.Result[int]] {
	for r.turn.take(cx) {
		if r.conn.closed.Load() {
			r.fill.Drop()
			return r.turn.finish(cx, 0, net.ErrClosed)
		}
		n, err := r.conn.tls.Read(r.buf)
		if n > 0 {
			err = nil // crypto/tls looked ahead, and will say the same to the next read
		}
		if !errors.Is(err, errTryAgain) {
			r.conn.wire.pushOnce(cx) // an alert, or new keys
			return r.turn.finish(cx, n, err)
		}
		if _, ready := r.fill.Poll(cx).Get(); !ready {
			break
		}
	}
	return future.Pending[future.Result[int]]()
}

// MovedBelow implements layer.Transfer.
func (r *read) MovedBelow() int64 {
	if !r.turn.held {
		return 0
	}
	return r.conn.wire.received
}

func (r *read) Drop() {
	r.fill.Drop()
	r.turn.end(nil)
}

// A write encrypts a record only when the last one has been sent, which bounds both
// the memory and the time of one step.
type write struct {
	conn    *Conn
	buf     []byte
	written int
	notify  bool // close_notify is still to be queued
	turn    turn
}

func (c *Conn) newWrite(buf []byte, notify bool) *write {
	return &write{conn: c, buf: buf, notify: notify, turn: turn{lock: *c.wire.writeTurn.Lock()}}
}

func (w *write) Poll(cx *future.Context) future.Poll[future.Result[int]] {
	for w.turn.take(cx) {
		done, err := w.conn.wire.flush(cx)
		rest := w.buf[w.written:]
		if done && (err != nil || len(rest) == 0 && !w.notify) {
			return w.turn.finish(cx, w.written, err)
		}
		if !done || !cx.Charge() {
			break
		}
		n := 0
		if w.notify {
			w.notify, err = false, w.conn.tls.CloseWrite()
		} else {
			n, err = w.conn.tls.Write(rest[:min(len(rest), recordSize)])
		}
		if w.written += n; err != nil {
			return w.turn.finish(cx, w.written, err)
		}
	}
	return future.Pending[future.Result[int]]()
}

// Written is as [stream.Writer] describes it.
func (w *write) Written() int { return w.written }

// MovedBelow implements layer.Transfer.
func (w *write) MovedBelow() int64 {
	wire := w.conn.wire
	wire.mu.Lock()
	defer wire.mu.Unlock()
	return wire.out.Sent()
}

func (w *write) Drop() { w.turn.end(nil) }
