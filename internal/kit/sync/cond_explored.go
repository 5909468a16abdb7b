package sync

import (
	"math"
	"slices"
	"strings"
	"time"
	"unsafe"

	"github.com/edo/edo/internal/kit/explore/sched"
)

// A sleeper is an explored thread in Cond.Wait.
type sleeper struct {
	thread *sched.Thread
	lock   *exclusive // nil if the Cond's L is not a Mutex
	awake  bool
}

// Open waits for the lock too: a turn in which the sleeper woke only to wait for the
// lock would be one more schedule, and show nothing.
func (s *sleeper) Open() bool      { return s.awake && (s.lock == nil || s.lock.Open()) }
func (s *sleeper) Contended() bool { return s.awake }

func (s *sleeper) Why(waiter *sched.Thread) string {
	if s.awake {
		return s.lock.Why(waiter)
	}
	return "sleeps, and nobody is left to wake it"
}

func (c *Cond) exploreWait(r *sched.Run, d time.Duration) {
	r.Before(sched.Park, unsafe.Pointer(c), nil)
	s := &sleeper{thread: r.Running(), awake: d <= 0}
	timedOut := s.awake
	if !s.awake {
		c.explored = append(c.explored, s)
	}
	if m, ok := c.L.(*Mutex); ok {
		s.lock = &m.model
		s.lock.release(r, "called Wait without holding the Cond's lock")
	} else {
		c.L.Unlock()
	}
	r.Record(sched.Changed, says("Wait: unlocks and sleeps"))
	if d != math.MaxInt64 {
		r.SetAlarm(d, func() bool {
			if s.awake {
				return false
			}
			c.explored = slices.DeleteFunc(c.explored, func(other *sleeper) bool { return other == s })
			s.awake, timedOut = true, true
			return true
		})
	}
	r.Block(s)
	if s.lock != nil {
		s.lock.holder = s.thread
	} else {
		c.L.Lock()
	}
	r.After(unsafe.Pointer(c), sched.Passed, func() string {
		if timedOut {
			return "times out after " + d.String()
		}
		return "wakes"
	})
}

func (c *Cond) exploreWake(r *sched.Run, method string, most int) {
	r.Before(sched.Signal, unsafe.Pointer(c), nil)
	c.explored = slices.DeleteFunc(c.explored, func(s *sleeper) bool { return !s.thread.In(r) })
	n := min(most, len(c.explored))
	if n == 0 {
		r.After(unsafe.Pointer(c), sched.Passed, func() string { return method + ": nobody is asleep" })
		return
	}
	woken := c.explored[:n]
	c.explored = c.explored[n:]
	for _, s := range woken {
		s.awake = true
	}
	r.After(unsafe.Pointer(c), sched.Changed, func() string {
		var names []string
		for _, s := range woken {
			names = append(names, s.thread.Name)
		}
		return method + ": wakes " + strings.Join(names, ", ")
	})
}
