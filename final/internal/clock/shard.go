package clock

import (
	"sync"
	"sync/atomic"

	"golang.org/x/sys/cpu"

	"github.com/edo/edo/final/internal/wake"
	"github.com/edo/edo/final/internal/wheel"
)

// A shard holds the timers that one worker set. Most timers are canceled soon and
// by the same worker, so workers seldom compete for its lock.
type shard struct {
	clock *Clock

	mu     sync.Mutex
	wheel  wheel.Wheel[atomic.Pointer[wake.Waker]]
	wakeAt int64 // the driver's wait ends by this tick; 0 if it is not waiting

	_ cpu.CacheLinePad
}

// next returns the earlier of limit and s's next tick, and notes that the driver
// will wait no longer than that.
func (s *shard) next(limit int64) int64 {
	s.mu.Lock()
	defer s.mu.Unlock()
	if next, ok := s.wheel.Next(); ok {
		limit = min(limit, next)
	}
	s.wakeAt = limit
	return limit
}

func (s *shard) expire(now int64, woken []*wake.Waker) []*wake.Waker {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.wakeAt = 0
	for range batch {
		e := s.wheel.Pop(now)
		if e == nil {
			break
		}
		woken = append(woken, e.Value.Swap(fired))
	}
	return woken
}

func (s *shard) insert(e *entry, deadline Instant, waker *wake.Waker) {
	if s.clock.paused {
		deadline = deadline.wholeMillisecond()
	}
	due := deadline.ceil()
	s.mu.Lock()
	e.Value.Store(waker)
	s.wheel.Insert(e, due)
	sooner := due < s.wakeAt
	if sooner {
		s.wakeAt = 0 // one interrupt is enough
	}
	s.mu.Unlock()
	if sooner {
		s.clock.interrupt()
	}
}

// remove returns the waker that was waiting for e, or nil if e has fired.
func (s *shard) remove(e *entry) *wake.Waker {
	s.mu.Lock()
	defer s.mu.Unlock()
	waker := e.Value.Swap(nil)
	if waker == fired {
		return nil
	}
	s.wheel.Remove(e)
	return waker
}
