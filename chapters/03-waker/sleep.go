package waker

import (
	"time"

	future "github.com/edo/edo/chapters/01-future"
)

// A SleepFuture waits without being polled: a goroutine watches the time.
type SleepFuture struct {
	delay time.Duration
	alarm *Oneshot[struct{}] // carries the news that the time is up
}

// Sleep returns a future that is Ready once d has passed since its first poll.
func Sleep(d time.Duration) *SleepFuture { return &SleepFuture{delay: d} }

// Poll is Pending until f.delay has passed since the first poll. It never waits.
// There is one wake, of the latest poll's waker, when the time is up, and it
// comes from outside any poll. However often f is polled, it costs one goroutine
// or one of Go's timers.
//
//edo:step 3.8
func (f *SleepFuture) Poll(cx *future.Context) future.Poll[struct{}] {
	if f.alarm == nil {
		f.alarm = new(Oneshot[struct{}])
		go func() {
			time.Sleep(f.delay)
			f.alarm.Send(nil, struct{}{})
		}()
	}
	return f.alarm.Poll(cx)
}
