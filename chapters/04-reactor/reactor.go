package reactor

import (
	"time"

	waker "github.com/edo/edo/chapters/03-waker"
	"github.com/edo/edo/internal/kit/sync"
)

// A Reactor is a waker.Parker that watches sockets while it sleeps.
type Reactor struct {
	poller multiplexer

	mu    sync.Mutex
	table table // guarded by mu
}

// Park is one wait of the poller, for timeout at most. By the time it returns,
// every event of that wait has reached its socket's Readiness, unless the socket
// has gone. Sockets are opened and closed at any moment, by other threads and by
// the wakers that Park causes to run, and none of them may have to wait for Park
// to end. If the poller fails, Park panics with its error.
//
//edo:step 4.8
func (r *Reactor) Park(timeout time.Duration) {
	events, err := r.poller.wait(timeout)
	if err != nil {
		panic(err)
	}
	for _, event := range events {
		r.mu.Lock()
		readiness := r.table.lookup(event.Token)
		r.mu.Unlock()
		if readiness != nil {
			readiness.Set(event.Ready)
		}
	}
}

// Unpark ends the Park that is under way, or else the next one. Any thread may
// call it.
//
//edo:step 4.8
func (r *Reactor) Unpark() {
	r.poller.interrupt()
}

// EventInterval is how many tasks run between two looks at the sockets.
const EventInterval = 61

// RunUntil is e.RunUntil for a parker that has events to deliver.
//
//   - It returns once finished is true, and from then on neither runs a task nor
//     sleeps.
//   - It never sleeps while a task is queued, and uses no CPU while none is.
//   - While the queue never empties, the parker still gets to deliver its
//     events, once every EventInterval tasks. The first time may be sooner.
//
//edo:step 4.9
func RunUntil(e *waker.Executor, finished func() bool) {
	untilLook := EventInterval
	for !finished() {
		if !e.RunNext() {
			e.Parker().Park(waker.Forever)
		} else if untilLook--; untilLook == 0 {
			e.Parker().Park(0)
			untilLook = EventInterval
		}
	}
}
