package main

import (
	"sync"

	future "github.com/edo/edo/chapters/01-future"
	waker "github.com/edo/edo/chapters/03-waker"
)

// maxBehind is how many bytes may wait for a subscriber. Its task may hold as
// many again, in the batch that it is writing.
const maxBehind = 8 << 20

// An outbox holds the bytes that wait to be written to one client. Replies and
// messages share it, so no message can follow the reply to an UNSUBSCRIBE.
type outbox struct {
	owner waker.Slot

	mu         sync.Mutex // guards the fields below
	waiting    []byte
	overflowed bool // it stays set, so that no message follows a gap
}

// add is for the client's own task. It returns how many bytes are waiting.
func (o *outbox) add(r reply) int {
	o.mu.Lock()
	defer o.mu.Unlock()
	o.waiting = append(o.waiting, r...)
	return len(o.waiting)
}

// offer is add for other tasks. It returns false if there is no room.
func (o *outbox) offer(cx *future.Context, message reply) bool {
	defer o.owner.Wake(cx) // after the unlock
	o.mu.Lock()
	defer o.mu.Unlock()
	o.overflowed = o.overflowed || len(o.waiting)+len(message) > maxBehind
	if !o.overflowed {
		o.waiting = append(o.waiting, message...)
	}
	return !o.overflowed
}

// watch reports whether bytes are waiting. If not, the next offer wakes cx's waker.
func (o *outbox) watch(cx *future.Context) bool {
	o.owner.Register(cx.Waker()) // before the look, so that no offer is missed
	o.mu.Lock()
	defer o.mu.Unlock()
	return len(o.waiting) > 0
}

func (o *outbox) take() []byte {
	o.mu.Lock()
	defer o.mu.Unlock()
	batch := o.waiting
	o.waiting = nil
	return batch
}
