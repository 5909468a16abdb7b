package timer

import (
	"time"

	future "github.com/edo/edo/chapters/01-future"
)

// A SleepFuture is Ready once its deadline has passed, and never before.
type SleepFuture struct {
	driver   *Driver
	delay    time.Duration
	deadline time.Time // if zero, it is delay after the first poll
	entry    *Entry    // nil until the first poll
}

// Sleep returns a future that is Ready once delay has passed since its first poll.
func (d *Driver) Sleep(delay time.Duration) *SleepFuture {
	return &SleepFuture{driver: d, delay: delay}
}

// SleepUntil returns a future that is Ready once deadline has passed.
func (d *Driver) SleepUntil(deadline time.Time) *SleepFuture {
	return &SleepFuture{driver: d, deadline: deadline}
}

// Poll is Ready as soon as the driver has reached the deadline's tick, and never
// before the deadline. Until then, the sleep has exactly one timer, f.entry,
// however often it is polled. When that fires, it wakes the waker of the latest
// poll.
//
//edo:step 5.7
func (f *SleepFuture) Poll(cx *future.Context) future.Poll[struct{}] {
	if f.entry == nil {
		if f.deadline.IsZero() {
			f.deadline = time.Now().Add(f.delay)
		}
		f.entry = &Entry{when: f.driver.tickFor(f.deadline)}
		f.driver.register(f.entry)
	}
	return f.entry.alarm.Poll(cx)
}

// Drop cancels the sleep: when it returns, the driver's store holds nothing of
// f's. It keeps Driver's rules, and does no harm at any moment of the sleep's
// life, however often it is called and whatever the parked thread is doing.
//
//edo:step 5.8
func (f *SleepFuture) Drop() {
	if f.entry == nil {
		return
	}
	f.driver.mu.Lock()
	defer f.driver.mu.Unlock()
	if f.entry.stored {
		f.driver.store.Remove(f.entry)
		f.entry.stored = false
	}
}
