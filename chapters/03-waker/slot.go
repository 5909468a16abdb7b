package waker

import (
	future "github.com/edo/edo/chapters/01-future"
	"github.com/edo/edo/internal/kit/sync"
)

// A Slot is where a waiting future leaves its waker for another thread to
// find. It holds one waker at most. The zero Slot is empty.
//
// Unlike a Parker, a Slot does not remember a wake that finds nobody there. The
// code on its two sides must make sure that no wake is lost, as Oneshot's
// Send and Poll do.
type Slot struct {
	mu    sync.Mutex
	waker future.Waker // nil when empty; guarded by mu
}

// Register leaves w in the slot, in place of whatever was there. It wakes
// nobody.
//
//edo:step 3.6
func (s *Slot) Register(w future.Waker) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.waker = w
}

// Wake empties the slot and wakes the waker that was in it, if any, with
// from.Wake; from is nil outside a poll. The lock is not held during the wake,
// because a waker may run any code, even code that uses this slot.
//
//edo:step 3.6
func (s *Slot) Wake(from *future.Context) {
	s.mu.Lock()
	w := s.waker
	s.waker = nil
	s.mu.Unlock()
	if w != nil {
		from.Wake(w)
	}
}
