package budget

//edo:wrong 7.12 sees-one-error "end on its error"
func (s *Server) echo(co *executor.Co, conn *reactor.Conn) (echoed int) {
	buffer := make([]byte, 4096)
	for {
		read, err := executor.Try(co, Timeout(s.Runtime.Timers, s.IdleLimit, Read(conn, buffer)))
		if err != nil {
			return echoed
		}
		n, err := executor.Try(co, Write(conn, buffer[:read.Value]))
		echoed += n
		if err != nil {
			return echoed
		}
	}
}

//edo:wrong 7.12 writes-the-whole-buffer "More came back"
func (s *Server) echo(co *executor.Co, conn *reactor.Conn) (echoed int) {
	buffer := make([]byte, 4096)
	for {
		read, err := executor.Try(co, Timeout(s.Runtime.Timers, s.IdleLimit, Read(conn, buffer)))
		if err != nil || read.Err != nil {
			return echoed
		}
		n, err := executor.Try(co, Write(conn, buffer))
		echoed += n
		if err != nil {
			return echoed
		}
	}
}

//edo:wrong 7.12 a-free-write "must cost two units"
func (s *Server) echo(co *executor.Co, conn *reactor.Conn) (echoed int) {
	buffer := make([]byte, 4096)
	for {
		read, err := executor.Try(co, Timeout(s.Runtime.Timers, s.IdleLimit, Read(conn, buffer)))
		if err != nil || read.Err != nil {
			return echoed
		}
		n, err := executor.Try(co, conn.Write(buffer[:read.Value]))
		echoed += n
		if err != nil {
			return echoed
		}
	}
}

//edo:wrong 7.12 no-timeout "still waiting"
func (s *Server) echo(co *executor.Co, conn *reactor.Conn) (echoed int) {
	buffer := make([]byte, 4096)
	for {
		read := executor.Await(co, Read(conn, buffer))
		if read.Err != nil {
			return echoed
		}
		n, err := executor.Try(co, Write(conn, buffer[:read.Value]))
		echoed += n
		if err != nil {
			return echoed
		}
	}
}

//edo:wrong 7.12 counts-what-it-read "Count what Write says"
func (s *Server) echo(co *executor.Co, conn *reactor.Conn) (echoed int) {
	buffer := make([]byte, 4096)
	for {
		read, err := executor.Try(co, Timeout(s.Runtime.Timers, s.IdleLimit, Read(conn, buffer)))
		if err != nil || read.Err != nil {
			return echoed
		}
		_, err = executor.Try(co, Write(conn, buffer[:read.Value]))
		echoed += read.Value
		if err != nil {
			return echoed
		}
	}
}

//edo:wrong 7.12 error-before-count "before you look at its error"
func (s *Server) echo(co *executor.Co, conn *reactor.Conn) (echoed int) {
	buffer := make([]byte, 4096)
	for {
		read, err := executor.Try(co, Timeout(s.Runtime.Timers, s.IdleLimit, Read(conn, buffer)))
		if err != nil || read.Err != nil {
			return echoed
		}
		n, err := executor.Try(co, Write(conn, buffer[:read.Value]))
		if err != nil {
			return echoed
		}
		echoed += n
	}
}

//edo:right 7.12 with-await
func (s *Server) echo(co *executor.Co, conn *reactor.Conn) (echoed int) {
	var buffer [100]byte
	for {
		timed := executor.Await(co, Timeout(s.Runtime.Timers, s.IdleLimit, Read(conn, buffer[:])))
		if errors.Join(timed.Err, timed.Value.Err) != nil {
			break
		}
		wrote := executor.Await(co, Write(conn, buffer[:timed.Value.Value]))
		if echoed += wrote.Value; wrote.Err != nil {
			break
		}
	}
	return echoed
}

//edo:wrong 7.13 defers-a-stale-context "A defer evaluates its arguments at once"
func (s *Server) handle(conn *reactor.Conn) future.Future[struct{}] {
	return executor.Async(func(co *executor.Co) struct{} {
		echoed := s.echo(co, conn)
		conn.Close()

		executor.Await(co, s.logging.Lock())
		defer s.logging.Unlock(co.Context())
		executor.Await(co, SpawnBlocking(s.Runtime.Pool, func() struct{} {
			s.Log(echoed)
			return struct{}{}
		}))
		return struct{}{}
	})
}

//edo:wrong 7.13 unlocks-from-nil "Unlock was given nil"
func (s *Server) handle(conn *reactor.Conn) future.Future[struct{}] {
	return executor.Async(func(co *executor.Co) struct{} {
		echoed := s.echo(co, conn)
		conn.Close()

		executor.Await(co, s.logging.Lock())
		defer s.logging.Unlock(nil)
		executor.Await(co, SpawnBlocking(s.Runtime.Pool, func() struct{} {
			s.Log(echoed)
			return struct{}{}
		}))
		return struct{}{}
	})
}

//edo:wrong 7.13 logs-on-the-worker "called on the worker"
func (s *Server) handle(conn *reactor.Conn) future.Future[struct{}] {
	return executor.Async(func(co *executor.Co) struct{} {
		echoed := s.echo(co, conn)
		conn.Close()

		executor.Await(co, s.logging.Lock())
		s.Log(echoed)
		s.logging.Unlock(co.Context())
		return struct{}{}
	})
}

//edo:wrong 7.13 lock-not-awaited "Await the lock"
func (s *Server) handle(conn *reactor.Conn) future.Future[struct{}] {
	return executor.Async(func(co *executor.Co) struct{} {
		echoed := s.echo(co, conn)
		conn.Close()

		s.logging.Lock()
		executor.Await(co, SpawnBlocking(s.Runtime.Pool, func() struct{} {
			s.Log(echoed)
			return struct{}{}
		}))
		s.logging.Unlock(co.Context())
		return struct{}{}
	})
}

//edo:wrong 7.13 closes-after-logging "still open"
func (s *Server) handle(conn *reactor.Conn) future.Future[struct{}] {
	return executor.Async(func(co *executor.Co) struct{} {
		echoed := s.echo(co, conn)
		defer conn.Close()

		executor.Await(co, s.logging.Lock())
		executor.Await(co, SpawnBlocking(s.Runtime.Pool, func() struct{} {
			s.Log(echoed)
			return struct{}{}
		}))
		s.logging.Unlock(co.Context())
		return struct{}{}
	})
}

//edo:right 7.13 a-deferred-closure
func (s *Server) handle(conn *reactor.Conn) future.Future[struct{}] {
	return executor.Async(func(co *executor.Co) struct{} {
		echoed := s.echo(co, conn)
		conn.Close()

		executor.Await(co, s.logging.Lock())
		defer func() { s.logging.Unlock(co.Context()) }()
		executor.Await(co, SpawnBlocking(s.Runtime.Pool, func() struct{} {
			s.Log(echoed)
			return struct{}{}
		}))
		return struct{}{}
	})
}

//edo:wrong 7.13 one-client-at-a-time "belongs in another task"
func (s *Server) Serve(l *reactor.Listener) future.Future[error] {
	return executor.Async(func(co *executor.Co) error {
		for {
			conn, err := executor.Try(co, Accept(l))
			if err != nil {
				return err
			}
			executor.Await(co, s.handle(conn))
		}
	})
}

//edo:wrong 7.13 awaits-the-task "go straight back to Accept"
func (s *Server) Serve(l *reactor.Listener) future.Future[error] {
	return executor.Async(func(co *executor.Co) error {
		for {
			conn, err := executor.Try(co, Accept(l))
			if err != nil {
				return err
			}
			executor.Await(co, Spawn(s.Runtime, co.Context(), s.handle(conn)))
		}
	})
}

//edo:wrong 7.13 spawns-with-no-budget "has no budget"
func (s *Server) Serve(l *reactor.Listener) future.Future[error] {
	return executor.Async(func(co *executor.Co) error {
		for {
			conn, err := executor.Try(co, Accept(l))
			if err != nil {
				return err
			}
			waker.Spawn(s.Runtime.Scheduler, co.Context(), s.handle(conn))
		}
	})
}

//edo:wrong 7.13 never-spawns "Is the future from handle spawned?"
func (s *Server) Serve(l *reactor.Listener) future.Future[error] {
	return executor.Async(func(co *executor.Co) error {
		for {
			conn, err := executor.Try(co, Accept(l))
			if err != nil {
				return err
			}
			s.handle(conn)
		}
	})
}

//edo:wrong 7.13 spawns-from-nil "Spawn was given nil"
func (s *Server) Serve(l *reactor.Listener) future.Future[error] {
	return executor.Async(func(co *executor.Co) error {
		for {
			conn, err := executor.Try(co, Accept(l))
			if err != nil {
				return err
			}
			Spawn(s.Runtime, nil, s.handle(conn))
		}
	})
}

//edo:wrong 7.13 spawns-from-a-stale-context "Context of an earlier poll"
func (s *Server) Serve(l *reactor.Listener) future.Future[error] {
	return executor.Async(func(co *executor.Co) error {
		cx := co.Context()
		for {
			conn, err := executor.Try(co, Accept(l))
			if err != nil {
				return err
			}
			Spawn(s.Runtime, cx, s.handle(conn))
		}
	})
}

//edo:wrong 7.13 unlocks-on-the-pool "Unlock in the task"
func (s *Server) handle(conn *reactor.Conn) future.Future[struct{}] {
	return executor.Async(func(co *executor.Co) struct{} {
		echoed := s.echo(co, conn)
		conn.Close()

		executor.Await(co, s.logging.Lock())
		return executor.Await(co, SpawnBlocking(s.Runtime.Pool, func() struct{} {
			s.Log(echoed)
			s.logging.Unlock(nil)
			return struct{}{}
		}))
	})
}

//edo:wrong 7.12 one-buffer-for-all "a buffer of its own"
var buffer = make([]byte, 4096)

func (s *Server) echo(co *executor.Co, conn *reactor.Conn) (echoed int) {
	for {
		read, err := executor.Try(co, Timeout(s.Runtime.Timers, s.IdleLimit, Read(conn, buffer)))
		if err != nil || read.Err != nil {
			return echoed
		}
		n, err := executor.Try(co, Write(conn, buffer[:read.Value]))
		if echoed += n; err != nil {
			return echoed
		}
	}
}

//edo:wrong 7.12 times-the-write-too "only for a read"
func (s *Server) echo(co *executor.Co, conn *reactor.Conn) (echoed int) {
	buffer := make([]byte, 4096)
	for {
		read, err := executor.Try(co, Timeout(s.Runtime.Timers, s.IdleLimit, Read(conn, buffer)))
		if err != nil || read.Err != nil {
			return echoed
		}
		wrote, err := executor.Try(co, Timeout(s.Runtime.Timers, s.IdleLimit, Write(conn, buffer[:read.Value])))
		if echoed += wrote.Value; err != nil || wrote.Err != nil {
			return echoed
		}
	}
}

//edo:wrong 7.13 goes-on-after-an-error "does the loop end on its error?"
func (s *Server) Serve(l *reactor.Listener) future.Future[error] {
	return executor.Async(func(co *executor.Co) error {
		for {
			conn, err := executor.Try(co, Accept(l))
			if errors.Is(err, net.ErrClosed) {
				return err
			} else if err == nil {
				Spawn(s.Runtime, co.Context(), s.handle(conn))
			}
		}
	})
}
