package observe

// Waits is a set of things that a task waits on. A leaf adds to wake.Context.Waits
// when it returns Pending. That is one instruction, and only tracing reads it.
type Waits uint16

// The things that a task can wait on.
const (
	OnTimer Waits = 1 << iota
	OnRead
	OnWrite
	OnReceive
	OnSend
	OnLock
	OnNotify
	OnTask
	OnWaker // some future took the waker, for a purpose of its own
)

var waitNames = [...]string{"timer", "read", "write", "receive", "send", "lock", "notify", "task", "waker"}

// Names lists the set. Channels and locks take the waker too, so that is named
// only if it is all that is known.
func (w Waits) Names() []string {
	if w != OnWaker {
		w &^= OnWaker
	}
	names := []string{}
	for i, name := range waitNames {
		if w&(1<<i) != 0 {
			names = append(names, name)
		}
	}
	return names
}
