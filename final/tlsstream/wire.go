package tlsstream

import (
	"errors"
	"fmt"
	"io"
	"net"
	"os"
	"sync"
	"time"

	"github.com/edo/edo/final/future"
	"github.com/edo/edo/final/internal/layer"
	"github.com/edo/edo/final/internal/outbox"
	"github.com/edo/edo/final/internal/task"
	"github.com/edo/edo/final/lock"
	"github.com/edo/edo/final/stream"
)

const (
	recordSize = 16 << 10 // the most text that one TLS record holds
	maxQueued  = 1 << 20  // far more than a handshake and a record
)

var (
	// crypto/tls keeps every error of a read for ever, except a net.Error that is Temporary.
	errTryAgain error = &net.OpError{Op: "read", Err: os.ErrDeadlineExceeded}

	// Between two records, crypto/tls takes a bare io.EOF or io.ErrUnexpectedEOF for a clean end.
	errTruncated = fmt.Errorf("tlsstream: the stream ended without close_notify: %w", io.ErrUnexpectedEOF)

	errFlooded = errors.New("tlsstream: the peer keeps asking for new keys, and does not read the answers")
)

// A wire is the net.Conn that crypto/tls sees: two buffers, which futures fill from the
// transport and empty into it. After the handshake none of its methods waits, so
// crypto/tls holds none of its locks between two polls.
type wire struct {
	transport     stream.AnyConn
	local, remote net.Addr // for the callbacks in a tls.Config
	wait          func()   // during the handshake, suspends it for one fill

	readTurn lock.Mutex // guards the next four
	buf      []byte
	unread   []byte // in buf
	readErr  error  // comes after unread
	received int64

	writeTurn lock.Mutex // only its holder may flush: the transport's write keeps one waker
	mu        sync.Mutex // guards out, to which a read adds alerts and new keys
	out       outbox.Outbox
}

func newWire(transport stream.AnyConn) *wire {
	w := &wire{transport: transport, local: noAddr{}, remote: noAddr{}, out: outbox.New(transport.Write)}
	if c, ok := layer.Original(transport).(interface {
		LocalAddr() net.Addr
		RemoteAddr() net.Addr
	}); ok {
		w.local, w.remote = c.LocalAddr(), c.RemoteAddr()
	}
	return w
}

type noAddr struct{}

func (noAddr) Network() string { return "stream" }
func (noAddr) String() string  { return "stream" }

func (w *wire) Read(buf []byte) (n int, err error) {
	for len(w.unread) == 0 {
		switch err, w.readErr = w.readErr, nil; {
		case errors.Is(err, io.EOF), errors.Is(err, io.ErrUnexpectedEOF):
			return 0, errTruncated
		case err != nil:
			return 0, err
		case w.wait == nil:
			return 0, errTryAgain
		}
		w.wait()
	}
	n = copy(buf, w.unread)
	w.unread = w.unread[n:]
	return n, nil
}

// Write leaves the transport's errors in the outbox, for the writer. If crypto/tls
// got one while it answers a request for new keys, reading would fail too.
func (w *wire) Write(data []byte) (int, error) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.out.Len() > maxQueued {
		return 0, errFlooded
	}
	w.out.Add(data)
	return len(data), nil
}

// Close closes the transport first, which wakes the writer whose write is then dropped.
func (w *wire) Close() error {
	err := w.transport.Close()
	w.mu.Lock()
	defer w.mu.Unlock()
	w.out.Fail(net.ErrClosed)
	return err
}

func (w *wire) LocalAddr() net.Addr            { return w.local }
func (w *wire) RemoteAddr() net.Addr           { return w.remote }
func (*wire) SetDeadline(time.Time) error      { return os.ErrNoDeadline }
func (*wire) SetReadDeadline(time.Time) error  { return os.ErrNoDeadline }
func (*wire) SetWriteDeadline(time.Time) error { return os.ErrNoDeadline }

// flush sends what is queued. The caller holds writeTurn. If it gives up, the
// transport's write stays in the outbox for the next one, so no record is cut.
func (w *wire) flush(cx *future.Context) (done bool, err error) {
	w.mu.Lock()
	defer w.mu.Unlock()
	return w.out.Flush(cx), w.out.Err()
}

// push is flush for a reader, which leaves the work to a writer if there is one.
func (w *wire) push(cx *future.Context) (err error) {
	if turn, ok := w.writeTurn.TryLock(); ok {
		defer turn.Unlock(cx)
		_, err = w.flush(cx)
	}
	return err
}

// pushOnce is the push of a future that is about to be ready. It has no second chance,
// so it must not depend on what is left of the budget.
func (w *wire) pushOnce(cx *future.Context) {
	in := task.Of(cx)
	budget := in.Budget
	in.Budget = task.Unlimited // the work is bounded by maxQueued
	_ = w.push(cx)             // the error stays in the outbox
	in.Budget = budget
}

// A fill is one read of the transport. It also sends what is queued, since the peer
// may be waiting for that. All its progress is in the wire, so it is safe to drop.
type fill struct {
	wire    *wire
	reading stream.Count
}

func (f *fill) Poll(cx *future.Context) future.Poll[struct{}] {
	w := f.wire
	if f.reading == nil {
		if !cx.Charge() { // the transport may take no budget
			return future.Pending[struct{}]()
		}
		if w.buf == nil {
			w.buf = make([]byte, recordSize)
		}
		f.reading = w.transport.Read(w.buf)
	}
	writeErr := w.push(cx)
	got, ready := f.reading.Poll(cx).Get()
	switch {
	case ready:
		f.reading = nil
		w.unread, w.readErr, w.received = w.buf[:got.Value], got.Err, w.received+int64(got.Value)
	case writeErr != nil && w.wait != nil: // a handshake will get no answer
		f.Drop()
		w.readErr = writeErr
	default:
		return future.Pending[struct{}]()
	}
	return future.Ready(struct{}{})
}

func (f *fill) Drop() {
	reading := f.reading
	f.reading = nil
	future.Drop(reading)
}
