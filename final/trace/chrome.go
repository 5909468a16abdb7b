package trace

import (
	"bufio"
	"encoding/json"
	"fmt"
	"io"

	"github.com/edo/edo/final/internal/observe"
	"github.com/edo/edo/final/internal/task"
)

// formatVersion is the version of the file that docs/tracing.md describes. Within a
// version the file may gain keys and values, and nothing else may change.
const formatVersion = 1

type header struct {
	Version  int             `json:"version"`
	Dropped  uint64          `json:"dropped"`
	Runtimes []runtimeHeader `json:"runtimes"`
}

type runtimeHeader struct {
	PID     int32  `json:"pid"`
	Name    string `json:"name"`
	Workers int    `json:"workers"`
	Ring    int    `json:"ring"`
	Budget  *int   `json:"budget,omitempty"`
}

type chromeEvent struct {
	Category string  `json:"cat"`
	Name     string  `json:"name"`
	Phase    string  `json:"ph"`
	Micros   float64 `json:"ts"`
	PID      int32   `json:"pid"`
	TID      int32   `json:"tid"`
	ID       uint64  `json:"id,omitempty"`
	Args     args    `json:"args"`
}

type args struct {
	Task       uint64            `json:"task,omitempty"`
	Name       string            `json:"name,omitempty"`
	Site       string            `json:"site,omitempty"`
	Runtime    int32             `json:"runtime,omitempty"`
	Attrs      map[string]string `json:"attrs,omitempty"`
	Cause      string            `json:"cause,omitempty"`
	By         uint64            `json:"by,omitempty"`
	Cross      bool              `json:"cross,omitempty"`
	From       string            `json:"from,omitempty"`
	FromWorker *int16            `json:"fromWorker,omitempty"`
	To         string            `json:"to,omitempty"`
	ToWorker   *int16            `json:"toWorker,omitempty"`
	Outcome    string            `json:"outcome,omitempty"`
	Waits      []string          `json:"waits,omitempty"`
	Budget     *int              `json:"budget,omitempty"`
	BudgetLeft *int              `json:"budgetLeft,omitempty"`
}

var forms = [observe.Kinds]struct{ category, phase string }{
	observe.Spawn:       {"spawn", "i"},
	observe.Wake:        {"wake", "i"},
	observe.Enqueue:     {"queue", "i"},
	observe.Steal:       {"steal", "i"},
	observe.Overflow:    {"overflow", "i"},
	observe.Refill:      {"refill", "i"},
	observe.Rescue:      {"rescue", "i"},
	observe.LIFOHit:     {"lifo_hit", "i"},
	observe.PollBegin:   {"poll", "B"},
	observe.PollEnd:     {"poll", "E"},
	observe.ForcedYield: {"forced_yield", "i"},
	observe.Done:        {"done", "i"},
	observe.Park:        {"park", "B"},
	observe.Unpark:      {"park", "E"},
	observe.Timer:       {"timer", "i"},
	observe.Readiness:   {"readiness", "i"},
	observe.SpanBegin:   {"span", "b"},
	observe.SpanEnd:     {"span", "e"},
}

// WriteJSON writes the events so far in Chrome's trace format, which Perfetto and
// edo trace open. docs/tracing.md describes the file.
func (r *Recorder) WriteJSON(w io.Writer) error {
	events, dropped := observe.Of(r).Events()
	head := header{Version: formatVersion, Dropped: dropped, Runtimes: []runtimeHeader{}}
	for _, rt := range observe.Of(r).Runtimes() {
		head.Runtimes = append(head.Runtimes, runtimeHeader{rt.ID, rt.Name, rt.Workers, rt.RingSize, limited(rt.Budget)})
	}

	x := exporter{out: bufio.NewWriter(w), runtimes: head.Runtimes, tasks: map[uint64]*observe.Label{}, named: map[[2]int32]bool{}}
	x.write(`{"metadata":{"edo":`, head)
	x.write(`},"displayTimeUnit":`, "ns")
	x.out.WriteString(`,"traceEvents":[`) //nolint:errcheck // Flush reports it
	for _, rt := range head.Runtimes {
		x.event(chromeEvent{Category: "__metadata", Name: "process_name", Phase: "M", PID: rt.PID, Args: args{Name: rt.Name}})
	}
	for _, e := range events {
		x.nameThread(e.Runtime, e.Thread)
		x.event(x.convert(e))
	}
	x.out.WriteString("\n]}\n") //nolint:errcheck // Flush reports it
	return x.out.Flush()
}

type exporter struct {
	out      *bufio.Writer
	comma    string
	runtimes []runtimeHeader
	tasks    map[uint64]*observe.Label
	named    map[[2]int32]bool
}

func (x *exporter) write(prefix string, value any) {
	text, _ := json.Marshal(value) // none of these types can fail
	fmt.Fprintf(x.out, "%s%s", prefix, text)
}

func (x *exporter) event(e chromeEvent) {
	x.write(x.comma+"\n", e)
	x.comma = ","
}

func (x *exporter) nameThread(pid, tid int32) {
	if x.named[[2]int32{pid, tid}] {
		return
	}
	x.named[[2]int32{pid, tid}] = true
	name := "outside"
	if beyond := int(tid) - 1 - x.runtimes[pid-1].Workers; beyond < 0 {
		name = fmt.Sprint("worker ", tid-1)
	} else if beyond > 0 {
		name = fmt.Sprint("blocking ", beyond)
	}
	x.event(chromeEvent{Category: "__metadata", Name: "thread_name", Phase: "M", PID: pid, TID: tid, Args: args{Name: name}})
}

func (x *exporter) convert(e observe.Event) chromeEvent {
	form := forms[e.Kind]
	c := chromeEvent{
		Category: form.category, Name: form.category, Phase: form.phase,
		Micros: float64(e.At) / 1000, PID: e.Runtime, TID: e.Thread,
		Args: args{Task: e.Task, By: e.By, Cross: e.Cross},
	}
	a := &c.Args
	a.From, a.FromWorker = place(e.From)
	a.To, a.ToWorker = place(e.To)

	switch e.Kind {
	case observe.Spawn:
		x.tasks[e.Task] = e.Label
		a.Name, a.Site, a.Runtime, a.Attrs = e.Label.Name, e.Label.Site, e.Label.Runtime, e.Label.Attrs
	case observe.Wake:
		a.Cause = e.Cause.String()
	case observe.PollBegin:
		c.Name, a.Budget = x.tasks[e.Task].Name, limited(e.Budget)
	case observe.PollEnd:
		c.Name, a.Outcome, a.BudgetLeft = x.tasks[e.Task].Name, e.Outcome.String(), limited(e.Budget)
		if e.Outcome == observe.Pending {
			a.Waits = e.Waits.Names()
		}
	case observe.Done:
		a.Outcome = e.Outcome.String()
	case observe.SpanBegin:
		c.Name, c.ID, a.Attrs = e.Label.Name, e.Label.ID, e.Label.Attrs
	case observe.SpanEnd:
		c.Name, c.ID, a.Outcome = e.Label.Name, e.Label.ID, e.Outcome.String()
	}
	return c
}

func place(p observe.Place) (queue string, worker *int16) {
	if p.Queue == observe.LIFO || p.Queue == observe.Ring || p.Queue == observe.Pinned {
		worker = &p.Worker
	}
	return p.Queue.String(), worker
}

// limited returns nil for what is left of an unlimited budget.
func limited(budget int) *int {
	if budget > task.Unlimited/2 {
		return nil
	}
	return &budget
}
