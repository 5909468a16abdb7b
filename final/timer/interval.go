package timer

import (
	"fmt"
	"time"

	"github.com/edo/edo/final/future"
	"github.com/edo/edo/final/internal/clock"
	"github.com/edo/edo/final/internal/task"
)

// Missed says what an [Interval] does after a tick that was taken more than 5 ms
// late.
type Missed uint8

const (
	Burst Missed = iota // tick as fast as possible until back on schedule
	Delay               // start a new schedule, a whole period after the late tick
	Skip                // wait for the next tick of the original schedule
)

// tolerance keeps a timer's ordinary lateness from counting as a missed tick.
const tolerance = 5 * time.Millisecond

// An Interval ticks once a period, however long the work between ticks takes. It
// belongs to one task at a time, and holds a timer only while a tick is awaited.
type Interval struct {
	alarm  clock.Alarm
	period time.Duration
	missed Missed
}

// NewInterval returns an interval whose first tick is due at once. Like
// time.NewTicker, it panics if period is not positive.
func NewInterval(period time.Duration, missed Missed) *Interval {
	if period <= 0 {
		panic(fmt.Sprintf("timer: an Interval's period must be positive, not %v", period))
	}
	if missed > Skip {
		panic(fmt.Sprintf("timer: an Interval's mode must be Burst, Delay or Skip, not %d", missed))
	}
	return &Interval{alarm: clock.After(0), period: period, missed: missed}
}

// Tick returns a future for the next tick. Its value is the time at which the tick
// was due. Dropping it frees the timer, and does not lose the tick.
func (i *Interval) Tick() future.Future[time.Time] { return (*tick)(i) }

// Reset makes the next tick due one period from now.
func (i *Interval) Reset() { i.alarm.Reset(i.period) }

type tick Interval

func (t *tick) Poll(cx *future.Context) future.Poll[time.Time] {
	in := task.Of(cx)
	due := t.alarm.Start(in.Clock, in.Base())
	if !pollCharged(cx, &t.alarm) {
		return future.Pending[time.Time]()
	}
	c := in.Clock.Must()
	t.alarm.ResetAt(t.following(due, c.Now()))
	return future.Ready(c.Time(due))
}

func (t *tick) following(due, now clock.Instant) clock.Instant {
	switch late := time.Duration(now - due); {
	case late <= tolerance || t.missed == Burst:
		return due.Add(t.period)
	case t.missed == Delay:
		return now.Add(t.period)
	default:
		return now.Add(t.period - late%t.period)
	}
}

func (t *tick) Drop() { t.alarm.Stop() }
