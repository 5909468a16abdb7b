// Package dump describes where the tasks of a runtime are waiting. Get a [Snapshot]
// from final.Runtime.Dump, and print it. docs/tracing.md is the manual.
package dump

// A Snapshot says what a runtime's tasks are doing. They are looked at one by one
// while the runtime runs, so it need not show any single moment.
type Snapshot struct {
	Waiting []Await // the tasks that wait for a wake, with the largest group first
	Active  int     // tasks that are being polled or are in a queue, and so have no chain
	Jobs    int     // blocking jobs, running or queued
	Blocked int     // workers that stayed in one task for as long as the dump would wait
}

// An Await is one link in a chain of awaits: a line at which a function waits, a
// combinator, or the leaf that ends the chain.
type Await struct {
	Name string // "main.serve", "timer.Timeout" or "socket.Read"
	File string // empty unless it is a function
	Line int

	// Count is how many tasks, or branches of one combinator, have exactly this
	// chain from here to its end.
	Count int

	// On is what it waits for: nothing for a leaf, and the unfinished branches for a
	// race or a join. Equal chains share memory, so do not change it.
	On []Await
}

// A Parent is a future that polls other futures, and lets a dump follow them. A
// future without this method ends the chain, under the name of its type.
type Parent interface {
	// Awaiting returns a name for the future, and the futures that its next poll
	// would poll. Nil ones are skipped. A wrapper of one future may return no name,
	// to be left out of the chain.
	//
	// It is called between polls, from any goroutine, and must change nothing. It must
	// not return a future that another task may poll.
	Awaiting() (name string, futures []any)
}
