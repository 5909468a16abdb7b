package tasks

import (
	"testing/synctest"
	"time"

	waker "github.com/edo/edo/chapters/03-waker"
	"github.com/edo/edo/internal/kit/scene"
)

// A parker reports each sleep of a Cast's executor.
type parker struct {
	inner            waker.Parker
	cast             *Cast
	asleep, unparked bool
}

// Parked reports whether the executor is asleep.
func (c *Cast) Parked() bool { return c.parker.asleep }

func (p *parker) Unpark() {
	p.unparked = true
	p.inner.Unpark()
}

// news says whether a wake has reached the executor, if that is asleep.
func (p *parker) news() string {
	switch {
	case !p.asleep:
		return ""
	case p.unparked:
		return " The executor is unparked."
	}
	return " Nobody unparks the executor."
}

func (p *parker) Park(timeout time.Duration) {
	c, r := p.cast, p.cast.r
	c.sayAnswer()
	if timeout <= 0 {
		p.inner.Park(timeout)
		return
	}
	if queued := c.queued(); len(queued) > 0 {
		p.asleep, p.unparked = true, false
		r.Say("executor", "The executor parks, although `%s` is in the queue.", queued[0].name)
		r.Fail("It must never sleep while a task is queued (%s).", c.Steps)
	}
	// This uses up the Unparks of earlier wakes, which are not part of the story.
	if p.inner.Park(0); len(c.queued()) > 0 {
		return
	}

	p.asleep, p.unparked = true, false
	r.Say("executor", "The queue is empty, so the executor parks. Nothing is being polled.")
	if c.unfinished() == nil {
		r.Fail("Every task has finished, so `RunUntil` must return, and not sleep (%s).", c.Steps)
	} else if timeout != waker.Forever {
		r.Flag("The park has a timeout. With nothing queued, the executor must sleep until it is needed (%s).", c.Steps)
	}
	overdue := time.AfterFunc(time.Second, p.sayOverdue)
	p.inner.Park(timeout)
	synctest.Wait() // lets the goroutine that woke us finish its sentence
	overdue.Stop()
	if p.asleep = false; !p.unparked && timeout == waker.Forever {
		r.Say("executor", "The park ends, although nobody has unparked the executor.")
		r.Fail("A park lasts until there is an `Unpark`, and one park uses up every `Unpark` before it (step 3.3).")
	}
}

// sayOverdue ends a scene in which nothing more will happen.
func (p *parker) sayOverdue() {
	r := p.cast.r
	r.Say("edo", "A second has passed. The executor is still parked, and %s cannot finish.", scene.List(p.cast.unfinished()))
	if p.unparked {
		r.Fail("`Unpark` has been called, and that must end the park (step 3.3).")
	}
	r.Fail("Nothing is left that could wake the executor. Look for the wake that never came.")
}
