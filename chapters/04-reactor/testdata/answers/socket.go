package reactor

//edo:wrong 4.10 pending-after-eagain "pollIO did not read it"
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
			return future.Pending[future.Result[T]]()
		case errors.Is(err, unix.EINTR):
		default:
			return future.Ready(future.Result[T]{Value: v, Err: err})
		}
	}
}

//edo:wrong 4.10 tick-from-after-the-call "pollIO did not read it"
func pollIO[T any](cx *future.Context, s *source, direction Ready, call func(fd int) (T, error)) future.Poll[future.Result[T]] {
	for {
		_, ready := s.readiness.Poll(cx, direction).Get()
		if !ready {
			return future.Pending[future.Result[T]]()
		}
		v, err := attempt(s, call)
		switch {
		case errors.Is(err, unix.EAGAIN):
			tick, _ := s.readiness.Poll(cx, direction).Get()
			s.readiness.Clear(direction, tick)
			s.rearm(direction)
		case errors.Is(err, unix.EINTR):
		default:
			return future.Ready(future.Result[T]{Value: v, Err: err})
		}
	}
}

//edo:wrong 4.10 never-clears "it spins"
func pollIO[T any](cx *future.Context, s *source, direction Ready, call func(fd int) (T, error)) future.Poll[future.Result[T]] {
	for {
		_, ready := s.readiness.Poll(cx, direction).Get()
		if !ready {
			return future.Pending[future.Result[T]]()
		}
		v, err := attempt(s, call)
		switch {
		case errors.Is(err, unix.EAGAIN):
			s.rearm(direction)
		case errors.Is(err, unix.EINTR):
		default:
			return future.Ready(future.Result[T]{Value: v, Err: err})
		}
	}
}

//edo:wrong 4.10 clears-after-a-success "no new edge will announce it"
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
			s.readiness.Clear(direction, tick)
			return future.Ready(future.Result[T]{Value: v, Err: err})
		}
	}
}

//edo:wrong 4.10 never-rearms "did not call s.rearm"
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
		case errors.Is(err, unix.EINTR):
		default:
			return future.Ready(future.Result[T]{Value: v, Err: err})
		}
	}
}

//edo:wrong 4.10 goes-round-attempt "closed descriptor"
func pollIO[T any](cx *future.Context, s *source, direction Ready, call func(fd int) (T, error)) future.Poll[future.Result[T]] {
	for {
		tick, ready := s.readiness.Poll(cx, direction).Get()
		if !ready {
			return future.Pending[future.Result[T]]()
		}
		v, err := call(s.fd)
		if err != nil {
			v = *new(T)
		}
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

//edo:right 4.10 by-recursion
func pollIO[T any](cx *future.Context, s *source, direction Ready, call func(fd int) (T, error)) future.Poll[future.Result[T]] {
	tick, ready := s.readiness.Poll(cx, direction).Get()
	if !ready {
		return future.Pending[future.Result[T]]()
	}
	v, err := attempt(s, call)
	if err == unix.EAGAIN {
		s.readiness.Clear(direction, tick)
		s.rearm(direction)
	} else if err != unix.EINTR {
		return future.Ready(future.Result[T]{Value: v, Err: err})
	}
	return pollIO(cx, s, direction, call)
}

//edo:wrong 4.11 never-watched "does not watch the new connection"
func (l *Listener) Accept() future.Future[future.Result[*Conn]] {
	accept := func(fd int) (*Conn, error) {
		accepted, _, err := unix.Accept(fd)
		if err != nil {
			return nil, err
		}
		return &Conn{source: &source{reactor: l.source.reactor, fd: accepted}}, nil
	}
	return future.Func[future.Result[*Conn]](func(cx *future.Context) future.Poll[future.Result[*Conn]] {
		return pollIO(cx, l.source, Readable, accept)
	})
}

//edo:wrong 4.11 hides-the-watch-error "watch failed"
func (l *Listener) Accept() future.Future[future.Result[*Conn]] {
	accept := func(fd int) (*Conn, error) {
		accepted, _, err := unix.Accept(fd)
		if err != nil {
			return nil, err
		}
		s, _ := l.source.reactor.watch(accepted)
		return &Conn{source: s}, nil
	}
	return future.Func[future.Result[*Conn]](func(cx *future.Context) future.Poll[future.Result[*Conn]] {
		return pollIO(cx, l.source, Readable, accept)
	})
}

//edo:right 4.11 wraps-its-errors
func (l *Listener) Accept() future.Future[future.Result[*Conn]] {
	accept := func(fd int) (*Conn, error) {
		accepted, _, err := unix.Accept(fd)
		if err != nil {
			return nil, fmt.Errorf("accept: %w", err)
		}
		s, err := l.source.reactor.watch(accepted)
		return &Conn{source: s}, err
	}
	return future.Func[future.Result[*Conn]](func(cx *future.Context) future.Poll[future.Result[*Conn]] {
		return pollIO(cx, l.source, Readable, accept)
	})
}

//edo:wrong 4.12 no-eof "did not give io.EOF"
func (c *Conn) Read(buffer []byte) future.Future[future.Result[int]] {
	read := func(fd int) (int, error) {
		n, err := unix.Read(fd, buffer)
		return n, err
	}
	return future.Func[future.Result[int]](func(cx *future.Context) future.Poll[future.Result[int]] {
		return pollIO(cx, c.source, Readable, read)
	})
}

//edo:wrong 4.12 empty-buffer-is-eof "asked for none"
func (c *Conn) Read(buffer []byte) future.Future[future.Result[int]] {
	read := func(fd int) (int, error) {
		n, err := unix.Read(fd, buffer)
		if n == 0 && err == nil {
			return 0, io.EOF
		}
		return n, err
	}
	return future.Func[future.Result[int]](func(cx *future.Context) future.Poll[future.Result[int]] {
		return pollIO(cx, c.source, Readable, read)
	})
}

//edo:right 4.12 empty-buffer-at-once
func (c *Conn) Read(buffer []byte) future.Future[future.Result[int]] {
	read := func(fd int) (int, error) {
		n, err := unix.Read(fd, buffer)
		if n == 0 && err == nil {
			return 0, io.EOF
		}
		return n, err
	}
	return future.Func[future.Result[int]](func(cx *future.Context) future.Poll[future.Result[int]] {
		if len(buffer) == 0 {
			return future.Ready(future.Result[int]{})
		}
		return pollIO(cx, c.source, Readable, read)
	})
}

//edo:wrong 4.13 one-write "a short write is not a whole one"
func (c *Conn) Write(data []byte) future.Future[future.Result[int]] {
	return future.Func[future.Result[int]](func(cx *future.Context) future.Poll[future.Result[int]] {
		return pollIO(cx, c.source, Writable, func(fd int) (int, error) { return unix.Write(fd, data) })
	})
}

//edo:wrong 4.13 forgets-between-polls "got bytes twice"
func (c *Conn) Write(data []byte) future.Future[future.Result[int]] {
	sent := 0
	write := func(fd int) (int, error) { return unix.Write(fd, data[sent:]) }
	return future.Func[future.Result[int]](func(cx *future.Context) future.Poll[future.Result[int]] {
		sent = 0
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

//edo:wrong 4.13 pending-after-a-short-write "still counts as Writable"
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
			if sent += part.Value; sent < len(data) {
				return future.Pending[future.Result[int]]()
			}
		}
		return future.Ready(future.Result[int]{Value: sent})
	})
}

//edo:wrong 4.13 wrong-direction "right direction"
func (c *Conn) Write(data []byte) future.Future[future.Result[int]] {
	sent := 0
	write := func(fd int) (int, error) { return unix.Write(fd, data[sent:]) }
	return future.Func[future.Result[int]](func(cx *future.Context) future.Poll[future.Result[int]] {
		for sent < len(data) {
			part, ready := pollIO(cx, c.source, Readable, write).Get()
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

//edo:right 4.13 with-async
func (c *Conn) Write(data []byte) future.Future[future.Result[int]] {
	return executor.Async(func(co *executor.Co) (total future.Result[int]) {
		write := func(fd int) (int, error) { return unix.Write(fd, data[total.Value:]) }
		for total.Value < len(data) && total.Err == nil {
			part := executor.Await(co, future.Func[future.Result[int]](func(cx *future.Context) future.Poll[future.Result[int]] {
				return pollIO(cx, c.source, Writable, write)
			}))
			total = future.Result[int]{Value: total.Value + part.Value, Err: part.Err}
		}
		return total
	})
}

//edo:wrong 4.13 counts-through-attempt "put your own count in the Result"
func (c *Conn) Write(data []byte) future.Future[future.Result[int]] {
	sent := 0
	write := func(fd int) (int, error) {
		for sent < len(data) {
			n, err := unix.Write(fd, data[sent:])
			if err != nil {
				return sent, err
			}
			sent += n
		}
		return sent, nil
	}
	return future.Func[future.Result[int]](func(cx *future.Context) future.Poll[future.Result[int]] {
		return pollIO(cx, c.source, Writable, write)
	})
}

//edo:wrong 4.10 calls-before-asking "made the system call though"
func pollIO[T any](cx *future.Context, s *source, direction Ready, call func(fd int) (T, error)) future.Poll[future.Result[T]] {
	for {
		tick, ready := s.readiness.Poll(cx, direction).Get()
		v, err := attempt(s, call)
		if err != unix.EAGAIN && err != unix.EINTR {
			return future.Ready(future.Result[T]{Value: v, Err: err})
		}
		if !ready {
			return future.Pending[future.Result[T]]()
		}
		s.readiness.Clear(direction, tick)
		s.rearm(direction)
	}
}

//edo:right 4.10 rearms-first
func pollIO[T any](cx *future.Context, s *source, direction Ready, call func(fd int) (T, error)) future.Poll[future.Result[T]] {
	for {
		tick, ready := s.readiness.Poll(cx, direction).Get()
		if !ready {
			return future.Pending[future.Result[T]]()
		}
		v, err := attempt(s, call)
		for errors.Is(err, unix.EINTR) {
			v, err = attempt(s, call)
		}
		if !errors.Is(err, unix.EAGAIN) {
			return future.Ready(future.Result[T]{Value: v, Err: err})
		}
		s.rearm(direction)
		s.readiness.Clear(direction, tick)
	}
}

//edo:wrong 4.11 wraps-what-pollio-compares "does not recognise a wrapped EAGAIN"
func pollIO[T any](cx *future.Context, s *source, direction Ready, call func(fd int) (T, error)) future.Poll[future.Result[T]] {
	tick, ready := s.readiness.Poll(cx, direction).Get()
	if !ready {
		return future.Pending[future.Result[T]]()
	}
	v, err := attempt(s, call)
	if err == unix.EAGAIN {
		s.readiness.Clear(direction, tick)
		s.rearm(direction)
	} else if err != unix.EINTR {
		return future.Ready(future.Result[T]{Value: v, Err: err})
	}
	return pollIO(cx, s, direction, call)
}

func (l *Listener) Accept() future.Future[future.Result[*Conn]] {
	accept := func(fd int) (*Conn, error) {
		accepted, _, err := unix.Accept(fd)
		if err != nil {
			return nil, fmt.Errorf("accept: %w", err)
		}
		s, err := l.source.reactor.watch(accepted)
		return &Conn{source: s}, err
	}
	return future.Func[future.Result[*Conn]](func(cx *future.Context) future.Poll[future.Result[*Conn]] {
		return pollIO(cx, l.source, Readable, accept)
	})
}

//edo:wrong 4.11 keeps-only-the-text "keeps only the error's text"
func (l *Listener) Accept() future.Future[future.Result[*Conn]] {
	accept := func(fd int) (*Conn, error) {
		accepted, _, err := unix.Accept(fd)
		if err != nil {
			return nil, fmt.Errorf("accept: %v", err)
		}
		s, err := l.source.reactor.watch(accepted)
		return &Conn{source: s}, err
	}
	return future.Func[future.Result[*Conn]](func(cx *future.Context) future.Poll[future.Result[*Conn]] {
		return pollIO(cx, l.source, Readable, accept)
	})
}

//edo:right 4.11 watches-afterwards
func (l *Listener) Accept() future.Future[future.Result[*Conn]] {
	return future.Func[future.Result[*Conn]](func(cx *future.Context) future.Poll[future.Result[*Conn]] {
		accepted, ready := pollIO(cx, l.source, Readable, func(fd int) (int, error) {
			accepted, _, err := unix.Accept(fd)
			return accepted, err
		}).Get()
		if !ready {
			return future.Pending[future.Result[*Conn]]()
		}
		if accepted.Err != nil {
			return future.Ready(future.Result[*Conn]{Err: accepted.Err})
		}
		s, err := l.source.reactor.watch(accepted.Value)
		if err != nil {
			return future.Ready(future.Result[*Conn]{Err: err})
		}
		return future.Ready(future.Result[*Conn]{Value: &Conn{source: s}})
	})
}

//edo:wrong 4.13 short-means-eagain "as if it had said EAGAIN"
func (c *Conn) Write(data []byte) future.Future[future.Result[int]] {
	sent := 0
	write := func(fd int) (int, error) {
		n, err := unix.Write(fd, data[sent:])
		if err != nil {
			return 0, err
		}
		if sent += n; sent < len(data) {
			return 0, unix.EAGAIN
		}
		return 0, nil
	}
	return future.Func[future.Result[int]](func(cx *future.Context) future.Poll[future.Result[int]] {
		last, ready := pollIO(cx, c.source, Writable, write).Get()
		if !ready {
			return future.Pending[future.Result[int]]()
		}
		return future.Ready(future.Result[int]{Value: sent, Err: last.Err})
	})
}

//edo:right 4.13 loops-inside-the-call
func (c *Conn) Write(data []byte) future.Future[future.Result[int]] {
	sent := 0
	write := func(fd int) (struct{}, error) {
		for sent < len(data) {
			n, err := unix.Write(fd, data[sent:])
			if err != nil {
				return struct{}{}, err
			}
			sent += n
		}
		return struct{}{}, nil
	}
	return future.Func[future.Result[int]](func(cx *future.Context) future.Poll[future.Result[int]] {
		last, ready := pollIO(cx, c.source, Writable, write).Get()
		if !ready {
			return future.Pending[future.Result[int]]()
		}
		return future.Ready(future.Result[int]{Value: sent, Err: last.Err})
	})
}

//edo:wrong 4.11 closes-what-watch-closed "closed another socket"
func (l *Listener) Accept() future.Future[future.Result[*Conn]] {
	accept := func(fd int) (*Conn, error) {
		accepted, _, err := unix.Accept(fd)
		if err != nil {
			return nil, err
		}
		s, err := l.source.reactor.watch(accepted)
		if err != nil {
			_ = unix.Close(accepted)
			return nil, err
		}
		return &Conn{source: s}, nil
	}
	return future.Func[future.Result[*Conn]](func(cx *future.Context) future.Poll[future.Result[*Conn]] {
		return pollIO(cx, l.source, Readable, accept)
	})
}

//edo:wrong 4.12 every-failure-is-eof "did not give the kernel's error"
func (c *Conn) Read(buffer []byte) future.Future[future.Result[int]] {
	read := func(fd int) (int, error) {
		n, err := unix.Read(fd, buffer)
		if n > 0 || len(buffer) == 0 || errors.Is(err, unix.EAGAIN) || errors.Is(err, unix.EINTR) {
			return n, err
		}
		return 0, io.EOF
	}
	return future.Func[future.Result[int]](func(cx *future.Context) future.Poll[future.Result[int]] {
		return pollIO(cx, c.source, Readable, read)
	})
}

//edo:wrong 4.10 checks-closed-by-itself "without s.mu"
func pollIO[T any](cx *future.Context, s *source, direction Ready, call func(fd int) (T, error)) future.Poll[future.Result[T]] {
	for {
		tick, ready := s.readiness.Poll(cx, direction).Get()
		if !ready {
			return future.Pending[future.Result[T]]()
		}
		if s.closed {
			return future.Ready(future.Result[T]{Err: net.ErrClosed})
		}
		switch v, err := call(s.fd); {
		case err == nil:
			return future.Ready(future.Result[T]{Value: v})
		case errors.Is(err, unix.EAGAIN):
			s.readiness.Clear(direction, tick)
			s.rearm(direction)
		case !errors.Is(err, unix.EINTR):
			return future.Ready(future.Result[T]{Err: err})
		}
	}
}
