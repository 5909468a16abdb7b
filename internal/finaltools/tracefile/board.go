package tracefile

import (
	"container/list"
	"fmt"
	"strconv"
	"strings"

	"github.com/edo/edo/internal/kit/replay"
	"github.com/edo/edo/internal/terminal"
)

const (
	maxChips = 8  // drawn in one place; the rest are counted
	maxName  = 32 // characters
)

// A kind is a sort of place. The queues have the names that a trace gives them.
type kind struct {
	name, label string
	tone        replay.Tone
	optional    bool // left off the board unless it is used
	newestFirst bool // it is not a queue, so the latest arrivals matter most
}

var (
	workerKinds = []kind{
		{name: "thread", label: "thread", tone: replay.Hot},
		{name: "lifo", label: "LIFO slot", tone: replay.Blue},
		{name: "ring", label: "ring", tone: replay.Blue},
		{name: "pinned", label: "pinned", tone: replay.Blue, optional: true},
	}
	sharedKinds = []kind{
		{name: "global", label: "global queue", tone: replay.Blue},
		{name: "blocking", label: "pool queue", tone: replay.Blue, optional: true},
		{name: "pool", label: "pool threads", tone: replay.Hot, optional: true},
		{name: "idle", label: "idle", newestFirst: true},
		{name: "done", label: "done", tone: replay.Good, newestFirst: true},
	}
)

// An address names a place. Its worker is shared if it belongs to none.
type address struct {
	pid, worker int
	kind        string
}

const shared = -1

type place struct {
	kind
	id    string
	tasks list.List // of *task
	note  string
	used  bool
}

type task struct {
	id, pid    int
	name, note string
	at         *place
	entry      *list.Element
}

// A board is where the events so far have put each task.
type board struct {
	runtimes []runtime
	places   map[address]*place
	tasks    map[int]*task
	changed  map[*place]bool // since the last call of changes
}

func newBoard(runtimes []runtime) *board {
	b := &board{runtimes: runtimes, places: map[address]*place{}, tasks: map[int]*task{}, changed: map[*place]bool{}}
	for _, rt := range runtimes {
		for worker := shared; worker < rt.Workers; worker++ {
			for _, k := range kindsOf(worker) {
				b.places[address{rt.PID, worker, k.name}] = &place{kind: k, id: strconv.Itoa(len(b.places))}
			}
		}
	}
	return b
}

func kindsOf(worker int) []kind {
	if worker == shared {
		return sharedKinds
	}
	return workerKinds
}

func (b *board) move(t *task, to *place, note string) {
	if t.at != nil {
		t.at.tasks.Remove(t.entry)
		b.changed[t.at] = true
	}
	if t.at, t.note = to, note; to.newestFirst {
		t.entry = to.tasks.PushFront(t)
	} else {
		t.entry = to.tasks.PushBack(t)
	}
	to.used, b.changed[to] = true, true
}

func (b *board) changes() map[string]replay.State {
	states := map[string]replay.State{}
	for p := range b.changed {
		state := replay.State{Note: p.note}
		for entry := p.tasks.Front(); entry != nil && len(state.Chips) < maxChips; entry = entry.Next() {
			t := entry.Value.(*task)
			state.Chips = append(state.Chips, replay.Chip{Key: strconv.Itoa(t.id), Text: t.name, Note: t.note, Tone: p.tone})
		}
		if more := p.tasks.Len() - len(state.Chips); more > 0 {
			state.Note = fmt.Sprintf("and %d more", more)
		}
		states[p.id] = state
	}
	clear(b.changed)
	return states
}

func (b *board) panels() (panels []replay.Panel) {
	for _, rt := range b.runtimes {
		add := func(title string, worker int, wide bool) {
			panel := replay.Panel{Title: b.prefix(rt) + title, Wide: wide}
			for _, k := range kindsOf(worker) {
				if p := b.places[address{rt.PID, worker, k.name}]; p.used || !k.optional {
					panel.Places = append(panel.Places, replay.Place{ID: p.id, Label: k.label})
				}
			}
			panels = append(panels, panel)
		}
		for worker := range rt.Workers {
			add(fmt.Sprint("worker ", worker), worker, worker == rt.Workers-1 && worker%2 == 0)
		}
		add("shared", shared, true)
	}
	return panels
}

// prefix marks which runtime a thread belongs to, if there are several.
func (b *board) prefix(rt runtime) string {
	if len(b.runtimes) == 1 {
		return ""
	}
	return tame(rt.Name) + " · "
}

// spelled covers what terminal.Safe lets through: layout, and our own mark for code.
var spelled = strings.NewReplacer("\n", `\n`, "\t", `\t`, "`", `\x60`)

// tame shortens the traced program's own text, and escapes anything in it that would
// change how the words around it are shown.
func tame(text string) string {
	if short := fmt.Sprintf("%.*s", maxName, text); short != text {
		text = short + "…"
	}
	return spelled.Replace(string(terminal.Safe(text)))
}
