package budget

import (
	"time"

	future "github.com/edo/edo/chapters/01-future"
	executor "github.com/edo/edo/chapters/02-executor"
	reactor "github.com/edo/edo/chapters/04-reactor"
)

// A Server echoes what its clients send, hangs up on those that stop sending, and
// keeps a log.
type Server struct {
	Runtime   *Runtime
	IdleLimit time.Duration // how long a client may say nothing

	// Log records a finished connection. It may block, as a write to a file
	// does, and two calls of it must not overlap.
	Log     func(echoed int)
	logging Mutex
}

// echo writes back whatever it reads from conn, with the charged Read and Write,
// until either fails, the client closes its side, or one Read has waited for
// s.IdleLimit. It returns how many bytes it wrote, counting those that a failed
// Write had sent. It does not close conn.
//
//edo:step 7.12
func (s *Server) echo(co *executor.Co, conn *reactor.Conn) (echoed int) {
	buffer := make([]byte, 4096)
	for {
		read, err := executor.Try(co, Timeout(s.Runtime.Timers, s.IdleLimit, Read(conn, buffer)))
		if err != nil || read.Err != nil {
			return echoed
		}
		n, err := executor.Try(co, Write(conn, buffer[:read.Value]))
		echoed += n
		if err != nil {
			return echoed
		}
	}
}

// handle returns the task for one connection. It echoes, and closes conn. Then it
// takes s.logging, and calls s.Log with the count, on the runtime's pool. When that
// call has returned it unlocks, with the Context of the current poll.
//
//edo:step 7.13
func (s *Server) handle(conn *reactor.Conn) future.Future[struct{}] {
	return executor.Async(func(co *executor.Co) struct{} {
		echoed := s.echo(co, conn)
		conn.Close()

		executor.Await(co, s.logging.Lock())
		executor.Await(co, SpawnBlocking(s.Runtime.Pool, func() struct{} {
			s.Log(echoed)
			return struct{}{}
		}))
		s.logging.Unlock(co.Context())
		return struct{}{}
	})
}

// Serve returns a future that accepts connections from l, with the charged Accept,
// and starts a task to handle each, with Spawn and the Context of the current
// poll. It ends with the first error from Accept, which is net.ErrClosed once l
// has been closed.
//
//edo:step 7.13
func (s *Server) Serve(l *reactor.Listener) future.Future[error] {
	return executor.Async(func(co *executor.Co) error {
		for {
			conn, err := executor.Try(co, Accept(l))
			if err != nil {
				return err
			}
			Spawn(s.Runtime, co.Context(), s.handle(conn))
		}
	})
}
