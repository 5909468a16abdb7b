package clock

import (
	"math"
	"time"
)

// An Instant is a point in time, in a third of the size of a time.Time: the
// nanoseconds since the process began, on the monotonic clock.
type Instant int64

// Never is the last Instant, about 292 years later.
const Never Instant = math.MaxInt64

// tick is the unit of the wheels. A slot on their second level is a millisecond.
const tick = Instant(time.Millisecond / 64)

var origin = time.Now()

// At converts t to an Instant. It measures from the present, because the wall
// clock may have been set, or the machine suspended, since the process began.
func At(t time.Time) Instant {
	now := time.Now()
	elapsed, ahead := now.Sub(origin), t.Sub(now)
	if ahead < 0 {
		return Instant(max(elapsed+ahead, 0))
	}
	return Instant(elapsed).Add(ahead)
}

// Add returns i+d, or Never if that overflows. A negative d counts as zero.
func (i Instant) Add(d time.Duration) Instant {
	return i + min(Instant(max(d, 0)), Never-i)
}

// Deadlines round up to a tick and the present rounds down, so no timer is early.

func (i Instant) floor() int64 { return int64(i / tick) }
func (i Instant) ceil() int64  { return i.Add(time.Duration(tick - 1)).floor() }

// wholeMillisecond rounds i up, as a paused clock does with every deadline.
func (i Instant) wholeMillisecond() Instant {
	i = i.Add(time.Millisecond - 1)
	return i - i%Instant(time.Millisecond)
}
