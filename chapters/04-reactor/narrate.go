package reactor

import (
	"fmt"
	"time"
)

// Narrate has r tell say, in words, what the kernel answers from now on. It is
// for the demo, and for finding a bug. No other thread may be using r yet.
func (r *Reactor) Narrate(say func(news string)) { r.poller = narrator{r.poller, say} }

type narrator struct {
	multiplexer
	say func(news string)
}

func (n narrator) wait(timeout time.Duration) ([]Event, error) {
	events, err := n.multiplexer.wait(timeout)
	if len(events) == 0 {
		n.say("the wait ends with no event")
	}
	for _, event := range events {
		n.say(fmt.Sprintf("the wait ends: the socket in place %d is %s", event.Token.Index, named(event.Ready)))
	}
	return events, err
}

func (n narrator) rearm(fd int, direction Ready) {
	n.say(fmt.Sprintf("EAGAIN: the socket is no longer %s", named(direction)))
	n.multiplexer.rearm(fd, direction)
}

// named returns a set of directions as text.
func named(ready Ready) string {
	if ready > Readable|Writable {
		return "bits that are not a direction"
	}
	return [...]string{"nothing", "Readable", "Writable", "Readable|Writable"}[ready]
}
