package main

import (
	"sync"

	future "github.com/edo/edo/chapters/01-future"
	waker "github.com/edo/edo/chapters/03-waker"
)

// maxBehind is how many bytes may wait in an outbox. The writer may hold as
// many again, in the batch that it is writing.
const maxBehind = 8 << 20

// An outbox holds the bytes that wait to be written to one client. Any task may
// put, and one takes. Unlike a Channel, it never makes a sender wait, and it can
// be closed.
type outbox struct {
	writer waker.Slot

	mu      sync.Mutex // guards the fields below
	waiting []byte
	closed  bool
}

// put adds line, or returns false if there is no room. A closed outbox ignores it.
func (o *outbox) put(cx *future.Context, line string) bool {
	o.mu.Lock()
	full := !o.closed && len(o.waiting)+len(line) > maxBehind
	if full {
		o.closed = true // a later, shorter line must not follow a gap
	}
	if !o.closed {
		o.waiting = append(o.waiting, line...)
	}
	o.mu.Unlock()
	o.writer.Wake(cx)
	return !full
}

// close adds the last bytes that the client will get.
func (o *outbox) close(cx *future.Context, last string) {
	o.mu.Lock()
	if !o.closed {
		o.waiting, o.closed = append(o.waiting, last...), true
	}
	o.mu.Unlock()
	o.writer.Wake(cx)
}

// take returns the future of everything that waits. Its value is empty only
// once the outbox is closed and has nothing left.
func (o *outbox) take() future.Future[[]byte] {
	return future.Func[[]byte](func(cx *future.Context) future.Poll[[]byte] {
		o.writer.Register(cx.Waker()) // before the look, so that no put is missed
		o.mu.Lock()
		defer o.mu.Unlock()
		if len(o.waiting) == 0 && !o.closed {
			return future.Pending[[]byte]()
		}
		batch := o.waiting
		o.waiting = nil
		return future.Ready(batch)
	})
}
