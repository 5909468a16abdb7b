//go:build !linux || edo_poll

package reactor

//edo:wrong 4.1 poll-reads-once "one silence left it ringing"
func (b bell) silence() {
	_, _ = unix.Read(b.fd, make([]byte, 512))
}

//edo:right 4.1 poll-reads-until-a-short-read
func (b bell) silence() {
	var buffer [64]byte
	for {
		if n, _ := unix.Read(b.fd, buffer[:]); n < len(buffer) {
			return
		}
	}
}

//edo:wrong 4.2 poll-never-rings "add did not ring the bell"
func (p *poller) add(fd int, token Token) error {
	p.mu.Lock()
	p.watched[fd] = watch{token: token, armed: Readable | Writable}
	p.mu.Unlock()
	return nil
}

//edo:wrong 4.2 poll-rings-first "rang the bell too early"
func (p *poller) add(fd int, token Token) error {
	p.bell.ring()
	p.mu.Lock()
	p.watched[fd] = watch{token: token, armed: Readable | Writable}
	p.mu.Unlock()
	return nil
}

//edo:wrong 4.2 poll-no-lock "another thread held p.mu"
func (p *poller) remove(fd int) error {
	delete(p.watched, fd)
	p.bell.ring()
	return nil
}

//edo:right 4.2 poll-rings-under-the-lock
func (p *poller) add(fd int, token Token) error {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.watched[fd] = watch{token: token, armed: Readable | Writable}
	p.bell.ring()
	return nil
}

//edo:wrong 4.3 poll-ignores-err-and-hup "waits for ever"
func readyFrom(flags int16) Ready {
	var ready Ready
	if flags&unix.POLLIN != 0 {
		ready |= Readable
	}
	if flags&unix.POLLOUT != 0 {
		ready |= Writable
	}
	return ready
}

//edo:wrong 4.3 poll-one-flag-at-a-time "several flags"
func readyFrom(flags int16) Ready {
	switch {
	case flags&(unix.POLLERR|unix.POLLHUP|unix.POLLNVAL) != 0:
		return Readable | Writable
	case flags&unix.POLLIN != 0:
		return Readable
	case flags&unix.POLLOUT != 0:
		return Writable
	}
	return 0
}

//edo:right 4.3 poll-a-full-switch
func readyFrom(flags int16) Ready {
	switch {
	case flags&(unix.POLLERR|unix.POLLHUP|unix.POLLNVAL) != 0, flags&unix.POLLIN != 0 && flags&unix.POLLOUT != 0:
		return Readable | Writable
	case flags&unix.POLLIN != 0:
		return Readable
	case flags&unix.POLLOUT != 0:
		return Writable
	}
	return 0
}

//edo:wrong 4.4 poll-rounds-down "rounded down"
func (p *poller) wait(timeout time.Duration) ([]Event, error) {
	ms := -1
	if timeout < time.Hour {
		ms = int(timeout.Milliseconds())
	}
	entries, tokens := p.list()
	_, err := p.poll(entries, ms)
	if errors.Is(err, unix.EINTR) {
		return nil, nil
	}
	if err != nil {
		return nil, err
	}
	var events []Event
	for i, entry := range entries {
		switch {
		case entry.Revents == 0:
		case tokens[i] == bellToken:
			p.bell.silence()
		default:
			event := Event{Token: tokens[i], Ready: readyFrom(entry.Revents)}
			p.disarm(int(entry.Fd), event)
			events = append(events, event)
		}
	}
	return events, nil
}

//edo:wrong 4.4 poll-never-disarms "reported a socket again"
func (p *poller) wait(timeout time.Duration) ([]Event, error) {
	entries, tokens := p.list()
	_, err := p.poll(entries, milliseconds(timeout))
	if errors.Is(err, unix.EINTR) {
		return nil, nil
	}
	if err != nil {
		return nil, err
	}
	var events []Event
	for i, entry := range entries {
		switch {
		case entry.Revents == 0:
		case tokens[i] == bellToken:
			p.bell.silence()
		default:
			event := Event{Token: tokens[i], Ready: readyFrom(entry.Revents)}
			events = append(events, event)
		}
	}
	return events, nil
}

//edo:wrong 4.4 poll-bell-left-ringing "left the bell ringing"
func (p *poller) wait(timeout time.Duration) ([]Event, error) {
	entries, tokens := p.list()
	_, err := p.poll(entries, milliseconds(timeout))
	if errors.Is(err, unix.EINTR) {
		return nil, nil
	}
	if err != nil {
		return nil, err
	}
	var events []Event
	for i, entry := range entries {
		switch {
		case entry.Revents == 0:
		case tokens[i] == bellToken:
		default:
			event := Event{Token: tokens[i], Ready: readyFrom(entry.Revents)}
			p.disarm(int(entry.Fd), event)
			events = append(events, event)
		}
	}
	return events, nil
}

//edo:wrong 4.4 poll-first-n-entries "does not gather"
func (p *poller) wait(timeout time.Duration) ([]Event, error) {
	entries, tokens := p.list()
	n, err := p.poll(entries, milliseconds(timeout))
	if errors.Is(err, unix.EINTR) {
		return nil, nil
	}
	if err != nil {
		return nil, err
	}
	var events []Event
	for i, entry := range entries[:n] {
		switch {
		case entry.Revents == 0:
		case tokens[i] == bellToken:
			p.bell.silence()
		default:
			event := Event{Token: tokens[i], Ready: readyFrom(entry.Revents)}
			p.disarm(int(entry.Fd), event)
			events = append(events, event)
		}
	}
	return events, nil
}

//edo:wrong 4.4 poll-disarms-by-index "int(entry.Fd)"
func (p *poller) wait(timeout time.Duration) ([]Event, error) {
	entries, tokens := p.list()
	_, err := p.poll(entries, milliseconds(timeout))
	if errors.Is(err, unix.EINTR) {
		return nil, nil
	}
	if err != nil {
		return nil, err
	}
	var events []Event
	for i, entry := range entries {
		switch {
		case entry.Revents == 0:
		case tokens[i] == bellToken:
			p.bell.silence()
		default:
			event := Event{Token: tokens[i], Ready: readyFrom(entry.Revents)}
			p.disarm(i, event)
			events = append(events, event)
		}
	}
	return events, nil
}

//edo:wrong 4.4 poll-every-entry-is-news "Revents is zero"
func (p *poller) wait(timeout time.Duration) ([]Event, error) {
	entries, tokens := p.list()
	_, err := p.poll(entries, milliseconds(timeout))
	if errors.Is(err, unix.EINTR) {
		return nil, nil
	}
	if err != nil {
		return nil, err
	}
	var events []Event
	for i, entry := range entries {
		switch {
		case tokens[i] == bellToken:
			p.bell.silence()
		default:
			event := Event{Token: tokens[i], Ready: readyFrom(entry.Revents)}
			p.disarm(int(entry.Fd), event)
			events = append(events, event)
		}
	}
	return events, nil
}
