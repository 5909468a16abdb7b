package reactor

import (
	"errors"
	"io"

	future "github.com/edo/edo/chapters/01-future"
	"github.com/edo/edo/internal/kit/winsock"
)

// pollIO is one poll of a non-blocking system call on s, in the given direction.
// It is Ready with the call's answer: a value, or an error and a zero value.
// winsock.WSAEWOULDBLOCK is not an answer.
//
//   - It makes no call while s.readiness says that it would be useless, and none
//     on a closed socket, whose answer is net.ErrClosed.
//   - It is Pending only if the direction is not ready, so that the next event
//     wakes the task. It never wakes the task itself.
//   - The readiness and the poller both learn of each WSAEWOULDBLOCK, and no
//     edge is forgotten, even one that another thread records during the call.
//
//edo:step 4.10
func pollIO[T any](cx *future.Context, s *source, direction Ready, call func(fd int) (T, error)) future.Poll[future.Result[T]] {
	for {
		tick, ready := s.readiness.Poll(cx, direction).Get()
		if !ready {
			return future.Pending[future.Result[T]]()
		}
		v, err := attempt(s, call)
		if !errors.Is(err, winsock.WSAEWOULDBLOCK) {
			return future.Ready(future.Result[T]{Value: v, Err: err})
		}
		s.readiness.Clear(direction, tick)
		s.rearm(direction)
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

// Accept returns the future of the next connection, as a Conn that the
// listener's reactor watches. No client is taken from the kernel's queue except
// in the poll that is Ready, so a future that is given up loses none. Any
// failure on the way to a working Conn is the result.
//
//edo:step 4.11
func (l *Listener) Accept() future.Future[future.Result[*Conn]] {
	accept := func(fd int) (*Conn, error) {
		accepted, err := winsock.Accept(fd)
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
// byte, never for more, and takes nothing except in the poll that is Ready. The
// error is io.EOF itself when the stream has ended, and only then. The buffer
// may have any length.
//
//edo:step 4.12
func (c *Conn) Read(buffer []byte) future.Future[future.Result[int]] {
	read := func(fd int) (int, error) {
		n, err := winsock.Recv(fd, buffer)
		if n == 0 && err == nil && len(buffer) > 0 {
			return 0, io.EOF
		}
		return n, err
	}
	return future.Func[future.Result[int]](func(cx *future.Context) future.Poll[future.Result[int]] {
		return pollIO(cx, c.source, Readable, read)
	})
}

// Write returns a future that sends all of data, each byte once and in order,
// starting at its first poll. It gives the number of bytes sent in all, which is
// len(data) unless there is an error too. It is Pending only when the kernel has
// refused to take any more, and it never wakes its own task.
//
//edo:step 4.13
func (c *Conn) Write(data []byte) future.Future[future.Result[int]] {
	sent := 0
	write := func(fd int) (int, error) { return winsock.Send(fd, data[sent:]) }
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
