package reactor

import (
	"errors"
	"io"

	future "github.com/edo/edo/chapters/01-future"
	"golang.org/x/sys/unix"
)

// pollIO turns a non-blocking system call into a poll. While s.readiness is
// Pending in the given direction, pollIO returns Pending without making the
// call. When the readiness is Ready, pollIO makes the call through attempt.
// What it does next depends on the error:
//
//   - unix.EAGAIN, "would block": clears the readiness with the tick seen
//     before the call, calls s.rearm, and starts again.
//   - unix.EINTR, "a signal came": starts again.
//   - nil or any other: returns Ready with attempt's value and error. The
//     value is zero if there is an error, whatever the call returned.
//
//edo:step 4.10
func pollIO[T any](cx *future.Context, s *source, direction Ready, call func(fd int) (T, error)) future.Poll[future.Result[T]] {
	for {
		tick, ready := s.readiness.Poll(cx, direction).Get()
		if !ready {
			return future.Pending[future.Result[T]]()
		}
		v, err := attempt(s, call)
		switch {
		case errors.Is(err, unix.EAGAIN):
			s.readiness.Clear(direction, tick)
			s.rearm(direction)
		case errors.Is(err, unix.EINTR):
		default:
			return future.Ready(future.Result[T]{Value: v, Err: err})
		}
	}
}

// A Listener accepts TCP connections, for one task at a time.
type Listener struct {
	source *source
	addr   string
}

// A Conn is a TCP connection. One task may read while another writes.
type Conn struct {
	source *source
}

// Accept returns the future of the next connection. Each poll is a pollIO, in
// the Readable direction, of a call that takes a descriptor from unix.Accept
// and makes a Conn of it, with the watch method of the listener's reactor. An
// error from either is the result.
//
//edo:step 4.11
func (l *Listener) Accept() future.Future[future.Result[*Conn]] {
	accept := func(fd int) (*Conn, error) {
		accepted, _, err := unix.Accept(fd)
		if err != nil {
			return nil, err
		}
		s, err := l.source.reactor.watch(accepted)
		return &Conn{source: s}, err
	}
	return future.Func[future.Result[*Conn]](func(cx *future.Context) future.Poll[future.Result[*Conn]] {
		return pollIO(cx, l.source, Readable, accept)
	})
}

// Read returns a future that fills the start of buffer with whatever has
// arrived, and gives the number of bytes, or the error. It waits for the first
// byte, never for more. When the peer has closed its side, unix.Read gives zero
// bytes and no error; Read gives io.EOF. An empty buffer gives zero too, and
// that is not io.EOF.
//
//edo:step 4.12
func (c *Conn) Read(buffer []byte) future.Future[future.Result[int]] {
	read := func(fd int) (int, error) {
		n, err := unix.Read(fd, buffer)
		if n == 0 && err == nil && len(buffer) > 0 {
			return 0, io.EOF
		}
		return n, err
	}
	return future.Func[future.Result[int]](func(cx *future.Context) future.Poll[future.Result[int]] {
		return pollIO(cx, c.source, Readable, read)
	})
}

// Write returns a future that sends all of data, though one unix.Write may
// take only a part, and the rest may have to wait for a later poll. It gives
// the number of bytes sent in all, which is len(data) unless there is an error.
// It is Pending only when pollIO, in the Writable direction, is Pending.
//
//edo:step 4.13
func (c *Conn) Write(data []byte) future.Future[future.Result[int]] {
	sent := 0
	write := func(fd int) (int, error) { return unix.Write(fd, data[sent:]) }
	return future.Func[future.Result[int]](func(cx *future.Context) future.Poll[future.Result[int]] {
		for sent < len(data) {
			part, ready := pollIO(cx, c.source, Writable, write).Get()
			if !ready {
				return future.Pending[future.Result[int]]()
			}
			if part.Err != nil {
				return future.Ready(future.Result[int]{Value: sent, Err: part.Err})
			}
			sent += part.Value
		}
		return future.Ready(future.Result[int]{Value: sent})
	})
}
