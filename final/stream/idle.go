package stream

import (
	"io"
	"time"

	"github.com/edo/edo/final/future"
	"github.com/edo/edo/final/internal/layer"
	"github.com/edo/edo/final/timer"
)

// looks is how often, in one idle period, a watchdog asks the kernel.
const looks = 4

// A watchdog tells when no byte has moved on two connections for some time.
//
// Our own counts are not enough. A kernel holds megabytes for a slow peer, and wakes
// the writer only when a large part of them has gone. So the watchdog also looks at how
// much the kernel still holds.
type watchdog struct {
	limit time.Duration
	conns [2]AnyConn
	alarm timer.Timer

	started  bool
	deadline time.Time
	moved    [2]progress // when the deadline was set
	unsent   [2]int      // at the last look
}

func (w *watchdog) expired(cx *future.Context, moved [2]progress) bool {
	if !w.started || moved != w.moved {
		now := timer.Now(cx)
		w.started, w.moved, w.deadline = true, moved, now.Add(w.limit)
		w.lookAfter(now)
	}
	for {
		if _, due := w.alarm.Poll(cx).Get(); !due {
			return false
		}
		now := timer.Now(cx)
		if held := [2]int{unsent(w.conns[0]), unsent(w.conns[1])}; held != w.unsent {
			w.unsent, w.deadline = held, now.Add(w.limit)
		}
		if !now.Before(w.deadline) {
			return true
		}
		w.lookAfter(now)
	}
}

func (w *watchdog) lookAfter(now time.Time) {
	w.alarm.ResetUntil(now.Add(min(w.limit/looks+1, w.deadline.Sub(now))))
}

// unsent returns how many bytes the kernel holds for the peer of c, or of the socket
// below c. It is 0 where that is not known.
func unsent(c io.Closer) (n int) {
	switch c := layer.Original(c).(type) {
	case interface{ Transport() AnyConn }:
		return unsent(c.Transport())
	case interface {
		Control(func(fd int) error) error
	}:
		_ = c.Control(func(fd int) error { // if c is closed, its read or write will say so
			n = sendQueue(fd)
			return nil
		})
	}
	return n
}
