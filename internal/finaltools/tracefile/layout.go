package tracefile

import (
	"fmt"
	"strconv"

	"github.com/edo/edo/internal/kit/replay"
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
		{name: "idle", label: "idle", newestFirst: true},
		{name: "done", label: "done", tone: replay.Good, newestFirst: true},
		{name: "blocking", label: "pool queue", tone: replay.Blue, optional: true},
		{name: "pool", label: "pool threads", tone: replay.Hot, optional: true},
		{name: "other", label: "other queues", tone: replay.Blue, optional: true}, // those that the format gains later
		{name: "global", label: "global queue", tone: replay.Blue},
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
	index int
	used  bool
}

func (p *place) id() string { return "p" + strconv.Itoa(p.index) }

// A layout is all the places of a trace's runtimes.
type layout struct {
	runtimes  []runtime
	places    []*place // by index
	byAddress map[address]*place
}

func newLayout(runtimes []runtime) layout {
	l := layout{runtimes: runtimes, byAddress: map[address]*place{}}
	for _, rt := range runtimes {
		add := func(worker int, kinds []kind) {
			for _, k := range kinds {
				p := &place{kind: k, index: len(l.places)}
				l.places, l.byAddress[address{rt.PID, worker, k.name}] = append(l.places, p), p
			}
		}
		add(shared, sharedKinds)
		for worker := range rt.Workers {
			add(worker, workerKinds)
		}
	}
	return l
}

// panels returns the rows of the board: one for each worker, and one for each other place.
func (l *layout) panels() (panels []replay.Panel) {
	for _, rt := range l.runtimes {
		for _, k := range sharedKinds {
			if p := l.byAddress[address{rt.PID, shared, k.name}]; p.used || !k.optional {
				panels = append(panels, replay.Panel{Title: k.label + l.suffix(rt), Places: []replay.Place{{ID: p.id()}}})
			}
		}
		for worker := range rt.Workers {
			row, title := len(panels), fmt.Sprint("worker ", worker, l.suffix(rt))
			panels = append(panels, replay.Panel{Title: title})
			for _, k := range workerKinds {
				p := l.byAddress[address{rt.PID, worker, k.name}]
				if shown := (replay.Place{ID: p.id(), Label: k.label}); !k.optional {
					panels[row].Places = append(panels[row].Places, shown)
				} else if p.used {
					panels = append(panels, replay.Panel{Title: title, Places: []replay.Place{shown}})
				}
			}
		}
	}
	return panels
}

// suffix marks which runtime something belongs to, if there are several.
func (l *layout) suffix(rt runtime) string {
	if len(l.runtimes) == 1 {
		return ""
	}
	return " · " + rt.title()
}

// title has the pid, since runtimes often share a name.
func (rt runtime) title() string { return fmt.Sprint(tame(rt.Name, maxName), " ", rt.PID) }
