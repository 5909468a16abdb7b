package timer

import (
	"time"

	future "github.com/edo/edo/chapters/01-future"
	executor "github.com/edo/edo/chapters/02-executor"
)

// An Interval beats once a period, without drifting. It is for one task.
type Interval struct {
	driver *Driver
	period time.Duration
	next   time.Time // when the next beat is due
}

// Interval returns an interval whose first beat is due now.
func (d *Driver) Interval(period time.Duration) *Interval {
	if period <= 0 {
		panic("timer: an Interval's period must be above zero")
	}
	return &Interval{driver: d, period: period, next: time.Now()}
}

// Beat returns a future that is Ready when the next beat is due, and gives the
// time at which it was due. Which beat is the next is decided at its first poll.
//
//   - Beats are due exactly one period apart, however late any of them is taken.
//     None is skipped, so missed beats come at once.
//   - A Beat that is dropped before it is Ready leaves no timer behind, and uses
//     up no beat.
//
//edo:step 5.10
func (i *Interval) Beat() future.Future[time.Time] {
	return executor.Async(func(co *executor.Co) time.Time {
		due := i.next
		executor.Await(co, i.driver.SleepUntil(due))
		i.next = due.Add(i.period)
		return due
	})
}
