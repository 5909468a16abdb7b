//go:build !linux || edo_poll

package reactor

import (
	"fmt"

	"github.com/edo/edo/internal/kit/rawsock"
)

// poll(2) and WSAPoll report a ready descriptor on every call, and an idle socket
// is always writable, so a plain loop would never sleep. The poller makes edges of
// its own: a direction is disarmed once it has been reported, and is armed
// again when a system call would block.

// bellToken is no socket's token: the table has no place -1.
var bellToken = Token{Index: -1}

func openPoller() (*poller, error) {
	bell, err := openBell()
	if err != nil {
		return nil, fmt.Errorf("open the bell: %w", err)
	}
	return &poller{bell: bell, poll: rawsock.Poll, watched: map[int]watch{}}, nil
}

// list returns what to ask the kernel, and each entry's token: the bell, and
// every descriptor that has a direction armed.
func (p *poller) list() (entries []rawsock.PollFd, tokens []Token) {
	p.mu.Lock()
	defer p.mu.Unlock()
	entries = append(entries, rawsock.Entry(p.bell.fd, rawsock.POLLIN))
	tokens = append(tokens, bellToken)
	for fd, w := range p.watched {
		entry := rawsock.Entry(fd, 0)
		if w.armed&Readable != 0 {
			entry.Events |= rawsock.POLLIN
		}
		if w.armed&Writable != 0 {
			entry.Events |= rawsock.POLLOUT
		}
		if entry.Events != 0 {
			entries, tokens = append(entries, entry), append(tokens, w.token)
		}
	}
	return entries, tokens
}

// disarm stops asking about the directions that event reports for fd.
func (p *poller) disarm(fd int, event Event) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if w, ok := p.watched[fd]; ok && w.token == event.Token {
		w.armed &^= event.Ready
		p.watched[fd] = w
	}
}

func (p *poller) rearm(fd int, direction Ready) {
	p.mu.Lock()
	if w, ok := p.watched[fd]; ok {
		w.armed |= direction
		p.watched[fd] = w
	}
	p.mu.Unlock()
	p.bell.ring()
}

func (p *poller) interrupt() { p.bell.ring() }

func (p *poller) close() {
	_ = rawsock.Close(p.bell.fd)
	_ = rawsock.Close(p.bell.handle)
}
