package tracefile

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
)

// A moment is an event, with the task and the thread that it names.
type moment struct {
	*board
	*event
	task   *task // nil if the event needs none
	worker int   // or shared, if another thread acted
	who    string
	fault  error // why the event cannot have happened
}

func (b *board) moment(e *event) (*moment, error) {
	i := slices.IndexFunc(b.runtimes, func(rt runtime) bool { return rt.PID == e.PID })
	if i < 0 {
		return nil, fmt.Errorf("there is no runtime with pid %d", e.PID)
	}
	rt := b.runtimes[i]
	m := &moment{board: b, event: e, task: b.tasks[e.Args.Task], worker: shared, who: "blocking pool"}
	switch {
	case e.TID < 1:
		return nil, fmt.Errorf("there is no thread with tid %d", e.TID)
	case e.TID <= rt.Workers:
		m.worker, m.who = e.TID-1, fmt.Sprint("worker ", e.TID-1)
	case e.TID == rt.Workers+1:
		m.who = "outside"
	}
	m.who = b.prefix(rt) + m.who

	switch {
	case e.Cat == "spawn" && m.task != nil:
		return nil, fmt.Errorf("task %d is spawned twice", e.Args.Task)
	case m.task == nil && !slices.Contains([]string{"spawn", "park", "timer", "readiness"}, e.Cat):
		return nil, fmt.Errorf("task %d has not been spawned", e.Args.Task)
	}
	return m, nil
}

// put moves the task to a place of its own runtime.
func (m *moment) put(kind string, worker int, note string) {
	if to := m.places[address{m.task.pid, worker, kind}]; to != nil {
		m.move(m.task, to, note)
	} else if worker == shared {
		m.fault = fmt.Errorf("there is no runtime with pid %d", m.task.pid)
	} else {
		m.fault = fmt.Errorf("task %d's runtime has no worker %d", m.task.id, worker)
	}
}

// enqueue moves the task to the event's queue, and returns that queue's name.
func (m *moment) enqueue() string {
	switch to := m.Args.To; to {
	case "global", "blocking":
		m.put(to, shared, "")
	case "lifo", "ring", "pinned":
		if m.Args.ToWorker == shared {
			m.fault = fmt.Errorf("there is no worker %d", m.Args.ToWorker)
		} else {
			m.put(to, m.Args.ToWorker, "")
		}
	}
	return queueName(m.Args.To, m.Args.ToWorker)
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

func (m *moment) name() string { return m.nameOf(m.Args.Task) }

func (m *moment) nameOf(id int) string {
	if t := m.tasks[id]; t != nil {
		return "`" + t.name + "`"
	}
	return "a waiter outside this trace"
}

// tellers has, for each event of the format, a function that applies it to the
// board and returns its sentence.
var tellers = map[string]func(*moment) string{
	"spawn i": (*moment).spawn,
	"wake i":  (*moment).wake,
	"poll B":  (*moment).beginPoll,
	"poll E":  (*moment).endPoll,
	"done i":  (*moment).done,
	"queue i": func(m *moment) string {
		if m.Args.From != "" {
			return m.name() + " is pushed out of " + m.origin() + ", to " + m.enqueue() + "."
		}
		return m.name() + " goes to " + m.enqueue() + "."
	},
	"steal i": func(m *moment) string {
		return m.name() + " is stolen from " + m.origin() + ", and moves to " + m.enqueue() + "."
	},
	"overflow i": func(m *moment) string {
		return "The ring is full, so " + m.name() + " overflows to " + m.enqueue() + "."
	},
	"refill i": func(m *moment) string { return m.name() + " moves from " + m.origin() + " to " + m.enqueue() + "." },
	"rescue i": func(m *moment) string {
		return m.name() + " is stuck behind a long poll in " + m.origin() + ", so the monitor moves it to " + m.enqueue() + "."
	},
	"lifo_hit i": func(m *moment) string { return m.name() + " is in the LIFO slot, so it runs next." },
	"forced_yield i": func(m *moment) string {
		return m.name() + " has spent its budget, so it wakes itself and lets other tasks run."
	},
	"timer i":     func(m *moment) string { return "The driver finds a timer due, for " + m.name() + "." },
	"readiness i": func(m *moment) string { return "The driver finds a socket ready, for " + m.name() + "." },
	"park B":      func(m *moment) string { return m.park("asleep", "The worker finds nothing to run, and parks.") },
	"park E":      func(m *moment) string { return m.park("", "The worker resumes, and looks for work.") },
	"span b":      func(m *moment) string { return m.name() + " enters the span `" + m.span() + "`." },
	"span e":      func(m *moment) string { return m.name() + " leaves the span `" + m.span() + "`." },
}

func (m *moment) span() string { return cmp.Or(tame(m.Name), "?") }

func (m *moment) spawn() string {
	a := m.Args
	m.task = &task{id: a.Task, pid: a.Runtime, name: fmt.Sprintf("%s #%d", cmp.Or(tame(a.Name), "task"), a.Task)}
	m.tasks[a.Task] = m.task
	m.put("idle", shared, "new")
	if a.By != 0 {
		return m.nameOf(a.By) + " spawns " + m.name() + "."
	}
	return m.name() + " is spawned from outside any task."
}

func (m *moment) wake() string {
	switch m.Args.Cause {
	case "task":
		return m.nameOf(m.Args.By) + " wakes " + m.name() + "."
	case "self":
		return m.name() + " wakes itself, and will be queued again after this poll."
	case "timer":
		return "The timer wakes " + m.name() + "."
	case "readiness":
		return "The socket wakes " + m.name() + "."
	}
	return "Something outside the tasks wakes " + m.name() + "."
}

func (m *moment) beginPoll() string {
	if m.worker == shared {
		m.put("pool", shared, "")
		return m.name() + " leaves " + m.origin() + ", and starts on a thread of the pool."
	}
	m.put("thread", m.worker, "")
	sentence := m.name() + " is taken from " + m.origin() + ", and polled"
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
		return m.name() + " answers `Ready`."
	case "panicked":
		m.put("done", shared, "panicked")
		return m.name() + " panics."
	}
	var waits, things []string
	for _, wait := range m.Args.Waits {
		if awaited[wait] != "" && !slices.Contains(waits, wait) {
			waits, things = append(waits, wait), append(things, awaited[wait])
		}
	}
	m.put("idle", shared, strings.Join(waits, ", "))
	sentence := m.name() + " answers `Pending`"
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
		m.put("done", shared, "canceled")
		return m.name() + " is cancelled, and its future is dropped."
	case "panicked":
		m.put("done", shared, "panicked")
		return m.name() + " ends, and its handle has the panic."
	}
	m.put("done", shared, "")
	return m.name() + " is done."
}

func (m *moment) park(note, sentence string) string {
	if thread := m.places[address{m.PID, m.worker, "thread"}]; thread != nil {
		thread.note, m.changed[thread] = note, true
	} else {
		m.fault = fmt.Errorf("tid %d parks, and is not a worker", m.TID)
	}
	return sentence
}
