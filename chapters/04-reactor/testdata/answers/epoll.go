//go:build linux && !edo_poll

package reactor

//edo:wrong 4.1 blocking-bell "blocking descriptor"
func openBell() (bell, error) {
	fd, err := unix.Eventfd(0, unix.EFD_CLOEXEC)
	return bell{fd}, err
}

//edo:wrong 4.1 rings-with-one-byte "not readable after ring"
func (b bell) ring() {
	_, _ = unix.Write(b.fd, []byte{1})
}

//edo:wrong 4.1 reads-one-byte "still readable after silence"
func (b bell) silence() {
	_, _ = unix.Read(b.fd, make([]byte, 1))
}

//edo:right 4.1 an-array
func (b bell) ring() {
	var one [8]byte
	binary.NativeEndian.PutUint64(one[:], 1)
	_, _ = unix.Write(b.fd, one[:])
}

//edo:wrong 4.2 level-triggered "level-triggered"
func (p *poller) add(fd int, token Token) error {
	return unix.EpollCtl(p.epoll, unix.EPOLL_CTL_ADD, fd, &unix.EpollEvent{
		Events: unix.EPOLLIN | unix.EPOLLOUT,
		Fd:     token.Index,
		Pad:    token.Generation,
	})
}

//edo:wrong 4.2 reading-only "waits to write would wait for ever"
func (p *poller) add(fd int, token Token) error {
	return unix.EpollCtl(p.epoll, unix.EPOLL_CTL_ADD, fd, &unix.EpollEvent{
		Events: unix.EPOLLIN | unix.EPOLLET,
		Fd:     token.Index,
		Pad:    token.Generation,
	})
}

//edo:wrong 4.2 descriptor-for-token "does not hold the token's Index"
func (p *poller) add(fd int, token Token) error {
	return unix.EpollCtl(p.epoll, unix.EPOLL_CTL_ADD, fd, &unix.EpollEvent{
		Events: unix.EPOLLIN | unix.EPOLLOUT | unix.EPOLLET,
		Fd:     int32(fd),
		Pad:    token.Generation,
	})
}

//edo:wrong 4.2 remove-closes "remove closed the socket"
func (p *poller) remove(fd int) error {
	return unix.Close(fd)
}

//edo:right 4.2 asks-for-more-flags
func (p *poller) add(fd int, token Token) error {
	return unix.EpollCtl(p.epoll, unix.EPOLL_CTL_ADD, fd, &unix.EpollEvent{
		Events: unix.EPOLLIN | unix.EPOLLOUT | unix.EPOLLET | unix.EPOLLRDHUP | unix.EPOLLERR,
		Fd:     token.Index,
		Pad:    token.Generation,
	})
}

//edo:wrong 4.3 ignores-err-and-hup "waits for ever"
func readyFrom(flags uint32) Ready {
	var ready Ready
	if flags&unix.EPOLLIN != 0 {
		ready |= Readable
	}
	if flags&unix.EPOLLOUT != 0 {
		ready |= Writable
	}
	return ready
}

//edo:wrong 4.3 one-flag-at-a-time "several flags"
func readyFrom(flags uint32) Ready {
	switch {
	case flags&(unix.EPOLLERR|unix.EPOLLHUP) != 0:
		return Readable | Writable
	case flags&unix.EPOLLIN != 0:
		return Readable
	case flags&unix.EPOLLOUT != 0:
		return Writable
	}
	return 0
}

//edo:right 4.3 a-full-switch
func readyFrom(flags uint32) Ready {
	switch {
	case flags&(unix.EPOLLERR|unix.EPOLLHUP) != 0, flags&unix.EPOLLIN != 0 && flags&unix.EPOLLOUT != 0:
		return Readable | Writable
	case flags&unix.EPOLLIN != 0:
		return Readable
	case flags&unix.EPOLLOUT != 0:
		return Writable
	}
	return 0
}

//edo:wrong 4.4 eintr-is-a-failure "called that a failure"
func (p *poller) wait(timeout time.Duration) ([]Event, error) {
	n, err := unix.EpollWait(p.epoll, p.buffer, milliseconds(timeout))
	if err != nil {
		return nil, err
	}
	var events []Event
	for _, raw := range p.buffer[:n] {
		token := Token{Index: raw.Fd, Generation: raw.Pad}
		if token == bellToken {
			p.bell.silence()
			continue
		}
		events = append(events, Event{Token: token, Ready: readyFrom(raw.Events)})
	}
	return events, nil
}

//edo:wrong 4.4 rounds-down "rounded down"
func (p *poller) wait(timeout time.Duration) ([]Event, error) {
	ms := -1
	if timeout < time.Hour {
		ms = int(timeout.Milliseconds())
	}
	n, err := unix.EpollWait(p.epoll, p.buffer, ms)
	if errors.Is(err, unix.EINTR) {
		return nil, nil
	}
	if err != nil {
		return nil, err
	}
	var events []Event
	for _, raw := range p.buffer[:n] {
		token := Token{Index: raw.Fd, Generation: raw.Pad}
		if token == bellToken {
			p.bell.silence()
			continue
		}
		events = append(events, Event{Token: token, Ready: readyFrom(raw.Events)})
	}
	return events, nil
}

//edo:wrong 4.4 whole-buffer "Only what the kernel filled"
func (p *poller) wait(timeout time.Duration) ([]Event, error) {
	_, err := unix.EpollWait(p.epoll, p.buffer, milliseconds(timeout))
	if errors.Is(err, unix.EINTR) {
		return nil, nil
	}
	if err != nil {
		return nil, err
	}
	var events []Event
	for _, raw := range p.buffer {
		token := Token{Index: raw.Fd, Generation: raw.Pad}
		if token == bellToken {
			p.bell.silence()
			continue
		}
		events = append(events, Event{Token: token, Ready: readyFrom(raw.Events)})
	}
	return events, nil
}

//edo:wrong 4.4 bell-left-ringing "left the bell ringing"
func (p *poller) wait(timeout time.Duration) ([]Event, error) {
	n, err := unix.EpollWait(p.epoll, p.buffer, milliseconds(timeout))
	if errors.Is(err, unix.EINTR) {
		return nil, nil
	}
	if err != nil {
		return nil, err
	}
	var events []Event
	for _, raw := range p.buffer[:n] {
		token := Token{Index: raw.Fd, Generation: raw.Pad}
		if token == bellToken {
			continue
		}
		events = append(events, Event{Token: token, Ready: readyFrom(raw.Events)})
	}
	return events, nil
}

//edo:wrong 4.4 stops-at-the-bell "Does it stop at the bell's entry?"
func (p *poller) wait(timeout time.Duration) ([]Event, error) {
	n, err := unix.EpollWait(p.epoll, p.buffer, milliseconds(timeout))
	if errors.Is(err, unix.EINTR) {
		return nil, nil
	}
	if err != nil {
		return nil, err
	}
	var events []Event
	for _, raw := range p.buffer[:n] {
		token := Token{Index: raw.Fd, Generation: raw.Pad}
		if token == bellToken {
			p.bell.silence()
			break
		}
		events = append(events, Event{Token: token, Ready: readyFrom(raw.Events)})
	}
	return events, nil
}

//edo:right 4.4 an-empty-slice
func (p *poller) wait(timeout time.Duration) ([]Event, error) {
	n, err := unix.EpollWait(p.epoll, p.buffer, milliseconds(timeout))
	if errors.Is(err, unix.EINTR) {
		return []Event{}, nil
	}
	if err != nil {
		return nil, err
	}
	events := make([]Event, 0, n)
	for _, raw := range p.buffer[:n] {
		token := Token{Index: raw.Fd, Generation: raw.Pad}
		if token == bellToken {
			p.bell.silence()
			continue
		}
		events = append(events, Event{Token: token, Ready: readyFrom(raw.Events)})
	}
	return events, nil
}

//edo:wrong 4.4 appends-to-a-full-slice "made with a length"
func (p *poller) wait(timeout time.Duration) ([]Event, error) {
	n, err := unix.EpollWait(p.epoll, p.buffer, milliseconds(timeout))
	if errors.Is(err, unix.EINTR) {
		return nil, nil
	}
	if err != nil {
		return nil, err
	}
	events := make([]Event, n)
	for _, raw := range p.buffer[:n] {
		token := Token{Index: raw.Fd, Generation: raw.Pad}
		if token == bellToken {
			p.bell.silence()
			continue
		}
		events = append(events, Event{Token: token, Ready: readyFrom(raw.Events)})
	}
	return events, nil
}

//edo:wrong 4.11 watches-the-listener "Did you pass the listener's?"
func (l *Listener) Accept() future.Future[future.Result[*Conn]] {
	accept := func(fd int) (*Conn, error) {
		_, _, err := unix.Accept(fd)
		if err != nil {
			return nil, err
		}
		s, err := l.source.reactor.watch(fd)
		return &Conn{source: s}, err
	}
	return future.Func[future.Result[*Conn]](func(cx *future.Context) future.Poll[future.Result[*Conn]] {
		return pollIO(cx, l.source, Readable, accept)
	})
}

//edo:wrong 4.2 one-shot "must last beyond the first event"
func (p *poller) add(fd int, token Token) error {
	return unix.EpollCtl(p.epoll, unix.EPOLL_CTL_ADD, fd, &unix.EpollEvent{
		Events: unix.EPOLLIN | unix.EPOLLOUT | unix.EPOLLONESHOT,
		Fd:     token.Index,
		Pad:    token.Generation,
	})
}

//edo:wrong 4.3 only-the-reader-hears-of-failure "waits for ever"
func readyFrom(flags uint32) (ready Ready) {
	if flags&(unix.EPOLLIN|unix.EPOLLERR|unix.EPOLLHUP) != 0 {
		ready |= Readable
	}
	if flags&unix.EPOLLOUT != 0 {
		ready |= Writable
	}
	return ready
}

//edo:wrong 4.4 place-zero-is-the-bell "Only bellToken is the bell's"
func (p *poller) wait(timeout time.Duration) ([]Event, error) {
	n, err := unix.EpollWait(p.epoll, p.buffer, milliseconds(timeout))
	if errors.Is(err, unix.EINTR) {
		return nil, nil
	}
	if err != nil {
		return nil, err
	}
	var events []Event
	for _, raw := range p.buffer[:n] {
		if raw.Fd > 0 {
			events = append(events, Event{Token: Token{raw.Fd, raw.Pad}, Ready: readyFrom(raw.Events)})
		} else {
			p.bell.silence()
		}
	}
	return events, nil
}

//edo:wrong 4.4 adds-a-millisecond "zero timeout"
func (p *poller) wait(timeout time.Duration) ([]Event, error) {
	n, err := unix.EpollWait(p.epoll, p.buffer, int(timeout.Milliseconds())+1)
	if err != nil && !errors.Is(err, unix.EINTR) {
		return nil, err
	}
	var events []Event
	for _, raw := range p.buffer[:max(n, 0)] {
		if token := (Token{Index: raw.Fd, Generation: raw.Pad}); token == bellToken {
			p.bell.silence()
		} else {
			events = append(events, Event{Token: token, Ready: readyFrom(raw.Events)})
		}
	}
	return events, nil
}
