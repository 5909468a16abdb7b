//go:build linux

package scratch

import (
	"golang.org/x/sys/unix"

	future "github.com/edo/edo/chapters/01-future"
	"github.com/edo/edo/internal/kit/atomic"
	"github.com/edo/edo/internal/kit/sync"
)

//edo:right scratch.4 epoll
type driver struct {
	onStart  func()
	starting sync.Once
	started  atomic.Bool

	mu      sync.Mutex
	epoll   int
	bell    [2]int
	rung    bool
	sleeps  sleepHeap
	watches map[*watch]struct{}
	armed   map[int32]int32 // each descriptor's generation, to tell a stale event
	arms    int32
}

func (d *driver) start() {
	d.starting.Do(func() {
		d.epoll, _ = unix.EpollCreate1(unix.EPOLL_CLOEXEC)
		_ = unix.Pipe2(d.bell[:], unix.O_CLOEXEC)
		if err := unix.EpollCtl(d.epoll, unix.EPOLL_CTL_ADD, d.bell[0], &unix.EpollEvent{Events: unix.EPOLLIN, Fd: -1}); err != nil {
			panic(err)
		}
		d.watches, d.armed = map[*watch]struct{}{}, map[int32]int32{}
		d.started.Store(true)
		d.onStart()
	})
}

func (d *driver) stop() {
	d.mu.Lock()
	defer d.mu.Unlock()
	if d.started.Swap(false) {
		for _, fd := range []int{d.epoll, d.bell[0], d.bell[1]} {
			_ = unix.Close(fd)
		}
	}
}

// arm tells epoll what the watches of fd want.
func (d *driver) arm(fd int) error {
	if !d.started.Load() {
		return nil
	}
	d.arms++
	event := unix.EpollEvent{Fd: int32(fd), Pad: d.arms}
	for w := range d.watches {
		if w.fd == fd {
			event.Events |= uint32(w.event)
		}
	}
	delete(d.armed, event.Fd)
	_ = unix.EpollCtl(d.epoll, unix.EPOLL_CTL_DEL, fd, nil)
	if event.Events == 0 {
		return nil
	}
	d.armed[event.Fd] = d.arms
	return unix.EpollCtl(d.epoll, unix.EPOLL_CTL_ADD, fd, &event)
}

func (w *watch) Poll(cx *future.Context) future.Poll[error] {
	d := w.driver
	d.start()
	d.mu.Lock()
	defer d.mu.Unlock()
	if w.ended {
		return future.Ready(w.err)
	}
	if w.waker == nil {
		d.watches[w] = struct{}{}
		if err := d.arm(w.fd); err != nil {
			w.end(0)
			return future.Ready(err)
		}
	}
	w.waker = cx.Waker()
	return future.Pending[error]()
}

func (w *watch) end(int16) future.Waker {
	delete(w.driver.watches, w)
	_ = w.driver.arm(w.fd)
	waker := w.waker
	w.waker, w.ended = nil, true
	return waker
}

func (d *driver) turn(mayWait bool) []future.Waker {
	d.mu.Lock()
	timeout := 0
	if mayWait {
		timeout = d.timeout()
	}
	d.mu.Unlock()

	events := make([]unix.EpollEvent, 64)
	n, _ := unix.EpollWait(d.epoll, events, timeout)

	d.mu.Lock()
	defer d.mu.Unlock()
	if d.rung {
		d.rung = false
		_, _ = unix.Read(d.bell[0], make([]byte, 1))
	}
	due := d.expire()
	for _, event := range events[:max(n, 0)] {
		if d.armed[event.Fd] != event.Pad {
			continue
		}
		for w := range d.watches {
			if w.fd == int(event.Fd) && w.answeredBy(int16(event.Events)) {
				due = append(due, w.end(0))
			}
		}
	}
	return due
}
