package reactor

import "fmt"

// Narrate has r tell say, in words, what the kernel answers from now on. It is
// for the demo, and for finding a bug. No other thread may be using r yet.
func (r *Reactor) Narrate(say func(news string)) {
	waited := func(events []Event) {
		if len(events) == 0 {
			say("the wait ends with no event")
		}
		for _, event := range events {
			say(fmt.Sprintf("the wait ends: the socket in place %d is %s", event.Token.Index, named(event.Ready)))
		}
	}
	r.PeekPoller(waited, func(direction Ready) { say("EAGAIN: the socket is no longer " + named(direction)) })
}

// named returns a set of directions as text.
func named(ready Ready) string {
	if ready > Readable|Writable {
		return "bits that are not a direction"
	}
	return [...]string{"nothing", "Readable", "Writable", "Readable|Writable"}[ready]
}
