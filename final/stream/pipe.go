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
func (p *PipeConn) Read(buf []byte) Count {
	return &pipeRead{transfer{lane: p.in, queue: &p.in.readers, buf: buf}}
}

// Write returns a future that writes all of buf. Its result is the count, which is
// less than len(buf) only with an error. It fails with io.ErrClosedPipe after
// CloseWrite, or when the other end has closed.
//
// Dropping it may leave part of buf sent: its Written method says how much.
func (p *PipeConn) Write(buf []byte) Count {
	return &pipeWrite{transfer: transfer{lane: p.out, queue: &p.out.writers, buf: buf}}
}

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

// A transfer is the inside of a read, and of a write.
type transfer struct {
	lane   *lane // nil once ready or dropped
	queue  *wait.List[struct{}]
	waiter wait.Waiter[struct{}]
	buf    []byte
}

// poll calls try with the lane locked, and waits if that is not ready.
func (t *transfer) poll(cx *future.Context, on wait.Cause, try func(*lane) future.Poll[future.Result[int]]) future.Poll[future.Result[int]] {
	l := t.lane
	if l == nil {
		panic("stream: " + wait.Finished)
	}
	if !cx.Charge() {
		return future.Pending[future.Result[int]]()
	}
	var woken wait.Wakers
	l.mu.Lock()
	defer woken.UnlockAndWake(&l.mu, cx)
	before := l.data.Len()
	p := try(l)
	if after := l.data.Len(); after > before {
		l.readers.WakeAll(&woken)
	} else if after < before {
		l.writers.WakeAll(&woken)
	}
	if _, ready := p.Get(); ready { // whatever made it so has emptied the queue
		t.lane = nil
		return p
	}
	t.queue.Wait(cx, &t.waiter)
	return wait.Pending[future.Result[int]](cx, on)
}

func (t *transfer) Drop() {
	if l := t.lane; l != nil {
		t.lane = nil
		l.mu.Lock()
		defer l.mu.Unlock()
		t.queue.Remove(&t.waiter)
	}
}

type pipeRead struct{ transfer }

func (r *pipeRead) Poll(cx *future.Context) future.Poll[future.Result[int]] {
	return r.poll(cx, wait.OnReceive, func(l *lane) future.Poll[future.Result[int]] {
		switch {
		case l.readerClosed:
			return count(0, net.ErrClosed)
		case l.data.Len() > 0 || len(r.buf) == 0:
			return count(l.data.Read(r.buf))
		case l.ended:
			return count(0, io.EOF)
		}
		return future.Pending[future.Result[int]]()
	})
}

type pipeWrite struct {
	transfer
	written int
}

func (w *pipeWrite) Poll(cx *future.Context) future.Poll[future.Result[int]] {
	return w.poll(cx, wait.OnSend, func(l *lane) future.Poll[future.Result[int]] {
		switch {
		case l.writerClosed:
			return count(w.written, net.ErrClosed)
		case l.ended || l.readerClosed:
			return count(w.written, io.ErrClosedPipe)
		}
		rest := w.buf[w.written:]
		n, _ := l.data.Write(rest[:min(len(rest), l.capacity-l.data.Len())])
		if w.written += n; w.written == len(w.buf) {
			return count(w.written, nil)
		}
		return future.Pending[future.Result[int]]()
	})
}

func (w *pipeWrite) Written() int { return w.written }

func count(n int, err error) future.Poll[future.Result[int]] {
	return future.Ready(future.ResultOf(n, err))
}
