//go:build linux

package scratch

import (
	"golang.org/x/sys/unix"

	future "github.com/edo/edo/chapters/01-future"
)

// Only on Linux can the tests see these faults.

//edo:wrong scratch.4 a-signal-is-an-error "only means that it should call again"
func (d *driver) turn(mayWait bool) []future.Waker {
	d.mu.Lock()
	watches, fds := d.interests()
	fds = append(fds, unix.PollFd{Fd: int32(d.bell[0]), Events: unix.POLLIN})
	timeout := 0
	if mayWait {
		timeout = d.timeout()
	}
	d.mu.Unlock()

	_, err := unix.Poll(fds, timeout)

	d.mu.Lock()
	defer d.mu.Unlock()
	if d.rung {
		d.rung = false
		_, _ = unix.Read(d.bell[0], make([]byte, 1))
	}
	due := d.expire()
	for i, w := range watches {
		if w.waker != nil && (err != nil || w.answeredBy(fds[i].Revents)) {
			w.err = err
			due = append(due, w.end(fds[i].Revents))
		}
	}
	return due
}

//edo:wrong scratch.3 ticks-in-the-kernel "waits in the kernel with a time limit"
const noLimit = 50

//edo:wrong scratch.4 ignores-a-hang-up "hung up, and Readable never ended"
func (w *watch) answeredBy(events int16) bool { return events&(w.event|unix.POLLNVAL) != 0 }

//edo:wrong scratch.4 drop-does-not-interrupt "the peer never saw the hang-up"
func (w *watch) Drop() {
	w.driver.mu.Lock()
	defer w.driver.mu.Unlock()
	w.end(0)
}
