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

// echo sends back whatever the client sends, until a read or a write fails, the
// client closes its side, or one read has waited for s.IdleLimit. Every read and
// write is charged to the budget. It returns how many bytes were really sent, and
// leaves conn open.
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

// handle returns the task for one connection, which echoes, and then has s.Log
// called once with the count. It ends when that call has returned.
//
// No worker ever blocks, and no client waits for the log, even to see its
// connection closed. Calls of Log take turns by s.logging, and the next in line is
// woken on the worker that this task is on at that moment.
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

// Serve returns a future that handles every client of l. No client waits for
// another, and neither a flood of new clients nor one fast client can keep a
// worker for ever. A client's task is queued on the worker that accepted it.
//
// The future ends with the first error from accepting, which is net.ErrClosed once
// l has been closed.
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
