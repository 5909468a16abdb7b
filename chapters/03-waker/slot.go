package waker

import (
	future "github.com/edo/edo/chapters/01-future"
	"github.com/edo/edo/internal/kit/sync"
)

// A Slot is where a waiting future leaves its waker for another thread to
// find. It holds one waker at most. The zero Slot is empty.
//
// Any threads may use a Slot at once. Unlike a Parker, it does not remember a
// wake that finds nobody there: the code on its two sides must make sure that
// no wake is lost.
type Slot struct {
	mu    sync.Mutex
	waker future.Waker // nil when empty; guarded by mu
}

// Register makes w the only waker that waits in s. It wakes nobody. A Wake that
// is under way either wakes w, or leaves it for the next Wake.
//
//edo:step 3.6
func (s *Slot) Register(w future.Waker) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.waker = w
}

// Wake wakes the waker that waits in s, if any, and passes from on to it. One
// Register brings one wake at most. A waker may run any code, even code that
// uses this slot.
//
//edo:step 3.6
func (s *Slot) Wake(from *future.Context) {
	s.mu.Lock()
	w := s.waker
	s.waker = nil
	s.mu.Unlock()
	if w != nil { // outside the lock, which the waker may want
		from.Wake(w)
	}
}
