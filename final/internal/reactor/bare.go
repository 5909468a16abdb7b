package reactor

import "github.com/edo/edo/final/internal/poller"

// noDescriptor is the fd of a bare source, of which the poller knows nothing.
const noDescriptor = -1

// RegisterBare returns a source for something that the poller cannot watch. A goroutine
// does the waiting instead, and calls [Source.Signal]. Otherwise it is like any source:
// an Op waits on it, and cleanup runs when it or the reactor closes, or if this fails.
func (r *Reactor) RegisterBare(cleanup func()) (*Source, error) {
	return r.RegisterWith(noDescriptor, cleanup)
}

// Signal makes the Ops of a bare source try again. It is safe from any goroutine.
func (s *Source) Signal() { s.wakeNow(poller.Read | poller.Write) }
