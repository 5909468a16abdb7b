//go:build (!linux || edo_poll) && !windows

package reactor

//edo:wrong 4.1 poll-one-end-blocks "blocking descriptor"
func openBell() (bell, error) {
	ends := make([]int, 2)
	if err := unix.Pipe(ends); err != nil {
		return bell{}, err
	}
	for _, fd := range ends[:1] {
		unix.CloseOnExec(fd)
		_ = unix.SetNonblock(fd, true) // cannot fail on a descriptor just made
	}
	return bell{fd: ends[0], handle: ends[1]}, nil
}

//edo:wrong 4.4 poll-eintr-is-a-failure "called that a failure"
func (p *poller) wait(timeout time.Duration) ([]Event, error) {
	entries, tokens := p.list()
	_, err := p.poll(entries, milliseconds(timeout))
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
