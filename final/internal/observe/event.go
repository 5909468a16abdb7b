package observe

import (
	"sync"
	"sync/atomic"
	"time"
)

// A Kind says what an Event is. docs/tracing.md describes each.
type Kind uint8

// The kinds of event.
const (
	Spawn Kind = iota
	Wake
	Enqueue
	Steal
	Overflow
	Refill
	Rescue
	LIFOHit
	PollBegin
	PollEnd
	ForcedYield
	Done
	Park
	Unpark
	Timer
	Readiness
	SpanBegin
	SpanEnd
	Kinds // how many there are
)

// A Queue is a kind of place where a task waits for its turn.
type Queue uint8

// The queues. Each worker has its own LIFO, Ring and Pinned.
const (
	Nowhere Queue = iota
	LIFO
	Ring
	Pinned
	Global
	Blocking
)

func (q Queue) String() string {
	return [...]string{"", "lifo", "ring", "pinned", "global", "blocking"}[q]
}

// A Place is one particular queue.
type Place struct {
	Queue  Queue
	Worker int16 // its owner, if it has one
}

// A Cause is who woke a task.
type Cause uint8

// The causes.
const (
	ByOutside Cause = iota
	ByTask
	BySelf
	ByTimer
	ByReadiness
)

func (c Cause) String() string {
	return [...]string{"outside", "task", "self", "timer", "readiness"}[c]
}

// An Outcome is how a poll or a task ended.
type Outcome uint8

// The outcomes.
const (
	Pending Outcome = iota
	Ready
	Panicked
	Canceled
)

func (o Outcome) String() string { return [...]string{"pending", "ready", "panicked", "canceled"}[o] }

// An Event is one thing that happened. Its Kind decides which fields are set.
type Event struct {
	At       time.Duration // since the recorder's first runtime began
	Task, By uint64
	Label    *Label // of a task at Spawn, and of a span
	Budget   int

	Runtime, Thread int32 // where it happened
	From, To        Place
	Waits           Waits
	Kind            Kind
	Cause           Cause
	Outcome         Outcome
	Cross           bool // a Wake from another runtime
}

// A Label names a task or a span. It never changes.
type Label struct {
	ID    uint64
	Name  string
	Attrs map[string]string

	Site    string // where a task was spawned
	Runtime int32  // the runtime that a task belongs to
}

// A log keeps the first events of all threads, in one order. A hook comes before
// the step that lets another thread reach the task, so causes come before effects.
type log struct {
	room    atomic.Int64 // goes negative, by one for each event that is dropped
	mu      sync.Mutex
	events  []Event
	started time.Duration // by the stopwatch
}

func (l *log) now() time.Duration { return stopwatch() - l.started }

func (l *log) add(e Event) {
	if l.room.Load() <= 0 { // a full log takes no lock
		l.room.Add(-1)
		return
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.room.Add(-1) >= 0 {
		e.At = l.now()
		l.events = append(l.events, e)
	}
}

// read returns the events so far, which are never written again.
func (l *log) read() (events []Event, dropped uint64) {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.events, uint64(max(-l.room.Load(), 0))
}
