package scratch

import (
	"errors"

	future "github.com/edo/edo/chapters/01-future"
	"github.com/edo/edo/internal/kit/rawsock"
)

var errNotOpen = errors.New("scratch: the descriptor is not open")

// A watch is one wait for a descriptor. The driver remembers nothing about a
// descriptor between watches, so a number that is used again needs no care.
// The first poll is always Pending, so a watch needs no budget either.
type watch struct {
	driver *driver
	fd     int
	event  int16
	waker  future.Waker // not nil exactly when the watch is in driver.watches
	ended  bool
	err    error
}

func (d *driver) Readable(fd int) future.Future[error] {
	return &watch{driver: d, fd: fd, event: rawsock.POLLIN}
}

func (d *driver) Writable(fd int) future.Future[error] {
	return &watch{driver: d, fd: fd, event: rawsock.POLLOUT}
}

func (w *watch) Poll(cx *future.Context) future.Poll[error] {
	if neverReported(w.fd) {
		return future.Ready[error](errNotOpen)
	}
	d := w.driver
	d.start()
	d.mu.Lock()
	defer d.mu.Unlock()
	if w.ended {
		return future.Ready(w.err)
	}
	if w.waker == nil {
		d.add(w)
	}
	w.waker = cx.Waker()
	return future.Pending[error]()
}

func (w *watch) Drop() {
	d := w.driver
	d.mu.Lock()
	defer d.mu.Unlock()
	if w.waker != nil {
		w.end(0)
		d.ring() // a socket that a turn is waiting for cannot really close
	}
}

// The methods below are called with the driver's mu locked.

func (d *driver) add(w *watch) {
	d.watches[w] = struct{}{}
	d.ring() // a turn that is waiting does not know of w
}

// interests returns the watches, and what to ask poll(2) for each.
func (d *driver) interests() (watches []*watch, fds []rawsock.PollFd) {
	for w := range d.watches {
		watches = append(watches, w)
		fds = append(fds, rawsock.Entry(w.fd, w.event))
	}
	return watches, fds
}

func (w *watch) answeredBy(events int16) bool {
	return events&(w.event|rawsock.POLLHUP|rawsock.POLLERR|rawsock.POLLNVAL) != 0
}

// end takes w out of the driver, and returns the waker that it held.
func (w *watch) end(events int16) future.Waker {
	if events&rawsock.POLLNVAL != 0 {
		w.err = errNotOpen
	}
	delete(w.driver.watches, w)
	waker := w.waker
	w.waker, w.ended = nil, true
	return waker
}
