package stream

import (
	"bytes"
	"fmt"
	"io"
	"net"
	"sync"

	"github.com/edo/edo/final/future"
	"github.com/edo/edo/final/internal/wait"
)

// Pipe returns the two ends of a connection in memory, for tests. Each direction
// holds up to capacity bytes, and then makes its writer wait. It needs no runtime, so
// it works with package futuretest and with a paused clock. It panics if capacity is
// less than 1.
func Pipe(capacity int) (a, b *PipeConn) {
	if capacity < 1 {
		panic(fmt.Sprintf("stream: a pipe's capacity is %d, and must be at least 1", capacity))
	}
	there, back := &lane{capacity: capacity}, &lane{capacity: capacity}
	return &PipeConn{in: back, out: there}, &PipeConn{in: there, out: back}
}

// A PipeConn is one end of a [Pipe]. Several tasks may use it at once, though the
// bytes of concurrent writes may interleave.
type PipeConn struct{ in, out *lane }

// A lane is one direction of a pipe.
type lane struct {
	mu               sync.Mutex // guards the rest, and is not held while waking
	data             bytes.Buffer
	capacity         int
	readers, writers wait.List[struct{}]

	ended                      bool // nothing more will be written
	readerClosed, writerClosed bool
}

// Read returns a future that reads at least one byte into buf, unless buf is empty.
// Its result is the count, or io.EOF when the other end has closed and all that it
// wrote has been read.
//
// Dropping it loses nothing.
func (p *PipeConn) Read(buf []byte) Count { return &pipeRead{lane: p.in, buf: buf} }

// Write returns a future that writes all of buf. Its result is the count, which is
// less than len(buf) only with an error. It fails with io.ErrClosedPipe after
// CloseWrite, or when the other end has closed.
//
// Dropping it may leave part of buf sent: its Written method says how much.
func (p *PipeConn) Write(buf []byte) Count { return &pipeWrite{lane: p.out, buf: buf} }

// CloseWrite ends the stream that the other end reads, and leaves the other one open.
// It fails only after Close, with net.ErrClosed.
func (p *PipeConn) CloseWrite() error { return p.out.shut(func(l *lane) { l.ended = true }) }

// Close closes this end. Its waiting and later operations fail with net.ErrClosed.
// The other end can still read what this one wrote.
func (p *PipeConn) Close() error {
	_ = p.in.shut(func(l *lane) { l.readerClosed, l.data = true, bytes.Buffer{} })
	return p.out.shut(func(l *lane) { l.ended, l.writerClosed = true, true })
}

// Drop closes an end that nobody took from its future.
func (p *PipeConn) Drop() { p.Close() }

// shut makes a change that everybody must see. It fails if the writer had closed.
func (l *lane) shut(change func(*lane)) (err error) {
	var woken wait.Wakers
	l.mu.Lock()
	defer woken.UnlockAndWake(&l.mu, nil)
	if l.writerClosed {
		err = net.ErrClosed
	}
	change(l)
	l.readers.WakeAll(&woken)
	l.writers.WakeAll(&woken)
	return err
}

func (l *lane) leave(queue *wait.List[struct{}], w *wait.Waiter[struct{}]) {
	l.mu.Lock()
	defer l.mu.Unlock()
	queue.Remove(w)
}

type pipeRead struct {
	lane   *lane
	buf    []byte
	waiter wait.Waiter[struct{}]
}

func (r *pipeRead) Poll(cx *future.Context) future.Poll[future.Result[int]] {
	if !cx.Charge() {
		return future.Pending[future.Result[int]]()
	}
	var woken wait.Wakers
	l := r.lane
	l.mu.Lock()
	defer woken.UnlockAndWake(&l.mu, cx)
	switch { // whatever makes a case true also empties the list
	case l.readerClosed:
		return count(0, net.ErrClosed)
	case l.data.Len() > 0 || len(r.buf) == 0:
		l.writers.WakeAll(&woken)
		return count(l.data.Read(r.buf))
	case l.ended:
		return count(0, io.EOF)
	}
	l.readers.Wait(cx, &r.waiter)
	return wait.Pending[future.Result[int]](cx, wait.OnReceive)
}

func (r *pipeRead) Drop() { r.lane.leave(&r.lane.readers, &r.waiter) }

type pipeWrite struct {
	lane    *lane
	buf     []byte
	written int
	waiter  wait.Waiter[struct{}]
}

func (w *pipeWrite) Poll(cx *future.Context) future.Poll[future.Result[int]] {
	if !cx.Charge() {
		return future.Pending[future.Result[int]]()
	}
	var woken wait.Wakers
	l := w.lane
	l.mu.Lock()
	defer woken.UnlockAndWake(&l.mu, cx)
	switch { // a close, or a read that makes room, empties the list
	case l.writerClosed:
		return count(w.written, net.ErrClosed)
	case l.ended || l.readerClosed:
		return count(w.written, io.ErrClosedPipe)
	}
	if n := min(len(w.buf)-w.written, l.capacity-l.data.Len()); n > 0 {
		l.data.Write(w.buf[w.written:][:n])
		w.written += n
		l.readers.WakeAll(&woken)
	}
	if w.written == len(w.buf) {
		return count(w.written, nil)
	}
	l.writers.Wait(cx, &w.waiter)
	return wait.Pending[future.Result[int]](cx, wait.OnSend)
}

func (w *pipeWrite) Written() int { return w.written }

func (w *pipeWrite) Drop() { w.lane.leave(&w.lane.writers, &w.waiter) }

func count(n int, err error) future.Poll[future.Result[int]] {
	return future.Ready(future.Result[int]{Value: n, Err: err})
}
