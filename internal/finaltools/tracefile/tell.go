package tracefile

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
)

// A moment is an event while it is read, with the tasks and the thread that it names.
type moment struct {
	*Trace
	*event
	deed
	task, other *task
	worker      int   // or shared, if another thread acted
	inPool      bool  // that thread is the blocking pool's
	fault       error // why the event cannot have happened
}

func (t *Trace) runtime(pid int) (runtime, error) {
	i := slices.IndexFunc(t.runtimes, func(rt runtime) bool { return rt.PID == pid })
	if i < 0 {
		return runtime{}, fmt.Errorf("there is no runtime with pid %d", pid)
	}
	return t.runtimes[i], nil
}

func (t *Trace) moment(e *event) (*moment, error) {
	rt, err := t.runtime(e.PID)
	if err != nil {
		return nil, err
	}
	m := &moment{Trace: t, event: e, task: t.byID[e.Args.Task], worker: shared}
	switch {
	case e.TID < 1:
		return nil, fmt.Errorf("there is no thread with tid %d", e.TID)
	case e.TID <= rt.Workers:
		m.worker, m.who = e.TID-1, fmt.Sprint("worker ", e.TID-1)
	case e.TID == rt.Workers+1:
		m.who = "outside"
	default:
		m.inPool, m.who = true, "blocking pool"
	}
	m.who += t.suffix(rt)

	switch {
	case e.Cat == "spawn" && e.Args.Task < 1:
		return nil, fmt.Errorf("tasks are numbered from 1, and this one is %d", e.Args.Task)
	case e.Cat == "spawn" && m.task != nil:
		return nil, fmt.Errorf("task %d is spawned twice", e.Args.Task)
	case m.task == nil && !slices.Contains([]string{"spawn", "park", "timer", "readiness"}, e.Cat):
		return nil, fmt.Errorf("task %d has not been spawned", e.Args.Task)
	}
	return m, nil
}

// put moves the task to a place of its own runtime.
func (m *moment) put(kind string, worker int, note string) {
	if m.to, m.note = m.byAddress[address{m.task.pid, worker, kind}], note; m.to != nil {
		m.to.used = true
	} else if _, m.fault = m.runtime(m.task.pid); m.fault == nil {
		m.fault = fmt.Errorf("task %d's runtime has no worker %d", m.task.id, worker)
	}
}

// enqueue moves the task to the event's queue, and returns that queue's name.
func (m *moment) enqueue() string {
	switch to := m.Args.To; to {
	case "global", "blocking":
		m.put(to, shared, "")
	case "lifo", "ring", "pinned":
		m.put(to, m.Args.ToWorker, "")
	default:
		m.put("other", shared, "")
	}
	name := queueName(m.Args.To, m.Args.ToWorker)
	if home, err := m.runtime(m.task.pid); err == nil && home.PID != m.PID {
		name += " in `" + home.title() + "`"
	}
	return name
}

func queueName(queue string, worker int) string {
	switch queue {
	case "global":
		return "the global queue"
	case "blocking":
		return "the blocking pool's queue"
	case "lifo":
		return fmt.Sprintf("worker %d's LIFO slot", worker)
	case "ring":
		return fmt.Sprintf("worker %d's ring", worker)
	case "pinned":
		return fmt.Sprintf("worker %d's queue of pinned tasks", worker)
	}
	return "a queue"
}

func (m *moment) origin() string { return queueName(m.Args.From, m.Args.FromWorker) }

// tellers has, for each event of the format, a function that fills in its deed and
// returns its sentence. A sentence says only what the format says of that event: not
// why it happened, nor what will follow. A value that it does not know gets no words.
var tellers = map[string]func(*moment) string{
	"spawn i": (*moment).spawn,
	"wake i":  (*moment).wake,
	"poll B":  (*moment).beginPoll,
	"poll E":  (*moment).endPoll,
	"done i":  (*moment).done,
	"span b":  (*moment).beginSpan,
	"span e":  (*moment).endSpan,
	"queue i": func(m *moment) string {
		if m.Args.From != "" {
			return theTask + " is pushed out of " + m.origin() + ", to " + m.enqueue() + "."
		}
		return theTask + " goes to " + m.enqueue() + "."
	},
	"steal i": func(m *moment) string {
		return theTask + " is stolen from " + m.origin() + ", and moves to " + m.enqueue() + "."
	},
	"overflow i": func(m *moment) string {
		return theTask + " overflows from " + m.origin() + ", which was full, to " + m.enqueue() + "."
	},
	"refill i": func(m *moment) string { return theTask + " moves from " + m.origin() + " to " + m.enqueue() + "." },
	"rescue i": func(m *moment) string {
		return "The monitor moves " + theTask + " from " + m.origin() + ", which has stalled, to " + m.enqueue() + "."
	},
	"lifo_hit i": func(*moment) string {
		return "The worker's next poll comes from its LIFO slot, which holds " + theTask + "."
	},
	"forced_yield i": func(*moment) string {
		return theTask + " has woken itself with no budget left: this is a forced yield."
	},
	"timer i":     func(*moment) string { return "The driver finds a timer due, for " + theTask + "." },
	"readiness i": func(*moment) string { return "The driver finds a socket ready, for " + theTask + "." },
	"park B":      func(m *moment) string { return m.park("asleep", "The worker parks.") },
	"park E":      func(m *moment) string { return m.park("", "The worker resumes.") },
}

func (m *moment) spawn() string {
	a := m.Args
	m.other = m.byID[a.By]
	m.task = &task{index: len(m.tasks), id: a.Task, pid: a.Runtime, name: cmp.Or(a.Name, "task"), site: a.Site, attrs: pairs(a.Attrs)}
	m.tasks, m.byID[a.Task] = append(m.tasks, m.task), m.task
	m.put("idle", shared, "new")
	if m.other != nil {
		return theOther + " spawns " + theTask + "."
	}
	return theTask + " is spawned."
}

func (m *moment) wake() string {
	switch m.Args.Cause {
	case "task":
		if m.other = m.byID[m.Args.By]; m.other != nil {
			return theOther + " wakes " + theTask + "."
		}
	case "self":
		return theTask + " wakes itself."
	case "timer":
		return "A timer wakes " + theTask + "."
	case "readiness":
		return "A socket wakes " + theTask + "."
	}
	return theTask + " is woken. The trace does not say by whom."
}

func (m *moment) beginPoll() string {
	if m.inPool {
		m.put("pool", shared, "")
		return theTask + " leaves " + m.origin() + ", and starts on a thread of the pool."
	} else if m.worker == shared {
		m.fault = fmt.Errorf("tid %d polls a task, and is not a thread of the runtime", m.TID)
		return ""
	}
	m.put("thread", m.worker, "")
	sentence := theTask + " is taken from " + m.origin() + ", and polled"
	if budget := m.Args.Budget; budget != nil {
		sentence += fmt.Sprint(" with a budget of ", *budget)
	}
	return sentence + "."
}

var awaited = map[string]string{
	"timer": "a timer", "read": "a socket to read", "write": "a socket to write", "receive": "a message",
	"send": "room in a channel", "lock": "a lock", "notify": "a notification", "task": "another task", "waker": "its waker",
}

func (m *moment) endPoll() string {
	switch m.Args.Outcome {
	case "ready":
		m.put("done", shared, "")
		return theTask + " answers `Ready`."
	case "panicked":
		m.put("done", shared, "panicked")
		return theTask + " panics."
	case "pending":
		return m.pend()
	}
	m.put("idle", shared, "")
	return "The poll of " + theTask + " ends."
}

func (m *moment) pend() string {
	var waits, things []string
	for _, wait := range m.Args.Waits {
		if awaited[wait] != "" && !slices.Contains(waits, wait) {
			waits, things = append(waits, wait), append(things, awaited[wait])
		}
	}
	m.put("idle", shared, strings.Join(waits, ", "))
	sentence := theTask + " answers `Pending`"
	if left := m.Args.BudgetLeft; left != nil {
		sentence += fmt.Sprintf(" with %d of its budget left", *left)
	}
	if things != nil {
		sentence += ", and waits for " + strings.Join(things, " or ")
	}
	return sentence + "."
}

func (m *moment) done() string {
	switch m.Args.Outcome {
	case "canceled":
		m.put("done", shared, "cancelled")
		return theTask + " is cancelled."
	case "panicked":
		m.put("done", shared, "panicked")
		return theTask + " ends with a panic."
	}
	m.put("done", shared, "")
	return theTask + " ends."
}

func (m *moment) span() string { return "`" + tame(m.Name, maxName) + "`" }

func (m *moment) beginSpan() string {
	attrs := pairs(m.Args.Attrs)
	if m.Name != m.task.name || !slices.Equal(attrs, m.task.attrs) { // or else the task was spawned on it
		m.task.enter(strings.Join(append([]string{"span", m.Name}, attrs...), " "))
	}
	if attrs == nil {
		return theTask + " enters the span " + m.span() + "."
	}
	return theTask + " enters the span " + m.span() + ", with `" + tame(strings.Join(attrs, " "), 2*maxName) + "`."
}

func (m *moment) endSpan() string {
	if m.Args.Outcome == "canceled" {
		return "The span " + m.span() + " of " + theTask + " is cancelled."
	}
	return "The span " + m.span() + " of " + theTask + " ends."
}

func (m *moment) park(note, sentence string) string {
	if m.task, m.to, m.note = nil, m.byAddress[address{m.PID, m.worker, "thread"}], note; m.to == nil {
		m.fault = fmt.Errorf("tid %d parks, and is not a worker", m.TID)
	}
	return sentence
}
