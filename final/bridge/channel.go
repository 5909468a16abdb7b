package bridge

import (
	"errors"

	"github.com/edo/edo/final/future"
)

// ErrClosed is the result of receiving from a Go channel that is closed and empty,
// or of sending on one that is closed.
var ErrClosed = errors.New("bridge: the channel is closed")

// A Receiver receives from a Go channel. It belongs to one task at a time.
//
// A receive that has to wait uses a goroutine while it waits. Between tasks,
// package channel is faster.
type Receiver[T any] struct {
	c     <-chan T
	proxy proxy

	// The result of a receive that has happened, until Recv returns it.
	received bool
	result   future.Result[T]
}

// NewReceiver returns a receiver for c.
func NewReceiver[T any](c <-chan T) *Receiver[T] { return &Receiver[T]{c: c} }

// Recv returns a future for the next value, or [ErrClosed].
//
// Dropping it loses no value. One that had just been taken from the
// channel cannot be put back, so r keeps it for the next Recv.
func (r *Receiver[T]) Recv() future.Future[future.Result[T]] { return (*recv[T])(r) }

type recv[T any] Receiver[T]

func (r *recv[T]) Poll(cx *future.Context) future.Poll[future.Result[T]] {
	if !r.proxy.poll(cx, r) {
		return future.Pending[future.Result[T]]()
	}
	result := r.result
	r.received, r.result = false, future.Result[T]{}
	return future.Ready(result)
}

func (r *recv[T]) Drop() { r.proxy.stop() }

func (r *recv[T]) try() bool {
	if !r.received {
		select {
		case v, open := <-r.c:
			r.keep(v, open)
		default:
		}
	}
	return r.received
}

func (r *recv[T]) block(cancel <-chan struct{}) {
	select {
	case v, open := <-r.c:
		r.keep(v, open)
	case <-cancel:
	}
}

func (r *recv[T]) keep(v T, open bool) {
	if r.received, r.result.Value = true, v; !open {
		r.result.Err = ErrClosed
	}
}

// Send returns a future that sends v on c. Its result is nil, or [ErrClosed] where
// Go would panic. Like a receive, it costs a goroutine while it waits.
//
// Dropping it stops the send, unless v has just been sent: [Sending.Sent] says
// whether it was. Either way v is not dropped.
func Send[T any](c chan<- T, v T) *Sending[T] { return &Sending[T]{c: c, value: v} }

// A Sending is the future that [Send] returns.
type Sending[T any] struct {
	c     chan<- T
	value T
	proxy proxy
	sent  bool
	err   error
}

// Poll implements [future.Future].
func (s *Sending[T]) Poll(cx *future.Context) future.Poll[error] {
	if !s.proxy.poll(cx, s) {
		return future.Pending[error]()
	}
	return future.Ready(s.err)
}

// Drop stops waiting.
func (s *Sending[T]) Drop() { s.proxy.stop() }

// Sent reports whether the value was sent. Call it once s is ready or dropped.
func (s *Sending[T]) Sent() bool { return s.sent }

func (s *Sending[T]) try() (done bool) {
	if !s.sent && s.err == nil {
		s.orClosed(func() {
			select {
			case s.c <- s.value:
				s.sent = true
			default:
			}
		})
	}
	return s.sent || s.err != nil
}

func (s *Sending[T]) block(cancel <-chan struct{}) {
	s.orClosed(func() {
		select {
		case s.c <- s.value:
			s.sent = true
		case <-cancel:
		}
	})
}

// orClosed recovers from send's one possible panic, which on the proxy's goroutine
// would end the process.
func (s *Sending[T]) orClosed(send func()) {
	defer func() {
		if recover() != nil {
			s.err = ErrClosed
		}
	}()
	send()
}
