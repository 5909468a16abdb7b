package trace

import (
	"time"

	"github.com/edo/edo/final/internal/observe"
)

// Metrics describes one runtime. Its numbers are read one by one while the runtime
// runs, so they need not add up exactly until it has closed.
type Metrics struct {
	Name        string // Config.ThreadName
	Tasks       int    // tasks and blocking jobs that have not ended
	GlobalQueue int    // tasks in the global queue
	Workers     []WorkerMetrics
	Elsewhere   Counts // what the blocking pool and all other goroutines did

	// CrossWakes counts the wakes of this runtime's tasks that came from another
	// runtime. A wake with no Scope, such as Waker.Wake, is never among them.
	CrossWakes uint64

	BlockingThreads int // busy or idle
	BlockingJobs    int // running or queued

	// DroppedEvents counts the events that the recorder had no room for, in all its
	// runtimes. The other counts include them.
	DroppedEvents uint64
}

// WorkerMetrics describes one worker.
type WorkerMetrics struct {
	Counts
	Queue  int // tasks in its LIFO slot, its ring and its pinned queue
	Parked bool
}

// Counts are totals since the runtime began. An action is counted for whoever does
// it: a wake for the side that wakes, and a steal for the thief.
type Counts struct {
	Spawns       uint64
	Polls        uint64
	Wakes        uint64 // including those that found the task awake
	LIFOHits     uint64 // polls of a task from the LIFO slot
	Overflowed   uint64 // tasks moved from a full ring to the global queue
	Stolen       uint64 // tasks taken from other workers' rings
	Parks        uint64
	Timers       uint64 // timers that fired
	Readiness    uint64 // waits for a socket that ended
	ForcedYields uint64 // polls that ended because the budget ran out

	Busy time.Duration // in polls that have ended
}

// Metrics returns a snapshot of each runtime, in the order in which they began.
func (r *Recorder) Metrics() []Metrics {
	var all []Metrics
	for _, rt := range observe.Of(r).Runtimes() {
		all = append(all, r.metricsOf(rt))
	}
	return all
}

func (r *Recorder) metricsOf(rt *observe.Runtime) Metrics {
	depths := observe.Depths{Workers: make([]int, rt.Workers)}
	if s := rt.Scheduler(); s != nil {
		depths = s.Depths()
	}
	m := Metrics{
		Name:            rt.Name,
		Tasks:           rt.Live(),
		GlobalQueue:     depths.Global,
		Elsewhere:       read(rt.Threads[rt.Workers].Counts),
		CrossWakes:      rt.CrossWakes.Load(),
		BlockingThreads: depths.Threads,
		BlockingJobs:    depths.Jobs,
	}
	_, m.DroppedEvents = observe.Of(r).Events()
	for i, queue := range depths.Workers {
		counts := read(rt.Threads[i].Counts)
		parked := counts.Parks > rt.Threads[i].Counts.Events[observe.Unpark].Load()
		m.Workers = append(m.Workers, WorkerMetrics{counts, queue, parked})
	}
	return m
}

func read(c *observe.Counts) Counts {
	return Counts{
		Spawns:       c.Events[observe.Spawn].Load(),
		Polls:        c.Events[observe.PollBegin].Load(),
		Wakes:        c.Events[observe.Wake].Load(),
		LIFOHits:     c.Events[observe.LIFOHit].Load(),
		Overflowed:   c.Events[observe.Overflow].Load(),
		Stolen:       c.Events[observe.Steal].Load(),
		Parks:        c.Events[observe.Park].Load(),
		Timers:       c.Events[observe.Timer].Load(),
		Readiness:    c.Events[observe.Readiness].Load(),
		ForcedYields: c.Events[observe.ForcedYield].Load(),
		Busy:         time.Duration(c.Busy.Load()),
	}
}
