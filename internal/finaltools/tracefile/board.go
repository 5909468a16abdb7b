package tracefile

import (
	"fmt"
	"reflect"
	"slices"
	"strconv"

	"github.com/edo/edo/internal/kit/replay"
)

// maxChips is how many tasks are drawn from the front of a place.
const maxChips = 6

// A board is where the events so far have put each task.
type board struct {
	seats []seat // by the task's index
	lines []line // by the place's index
	trace *Trace
	named []*task // at the last call of changes
	turns int     // how many moves there have been
}

// A seat is one task's link in its line.
type seat struct {
	*deed               // the one that put it here
	ahead, behind *task // nil at the ends
	turn          int
}

// A line is the tasks in one place.
type line struct {
	front, back *task
	length      int
	note        string
	changed     bool
	drawn       replay.State
}

func newBoard(t *Trace) *board {
	return &board{trace: t, seats: make([]seat, len(t.tasks)), lines: make([]line, len(t.places))}
}

func (b *board) apply(r record) {
	if r.to == nil {
		return
	}
	l := &b.lines[r.to.index]
	if l.changed = true; r.task == nil {
		l.note = r.note
		return
	}
	s := &b.seats[r.task.index]
	if s.deed != nil {
		old := &b.lines[s.to.index]
		b.link(old, s.ahead, s.behind)
		old.length, old.changed = old.length-1, true
	}
	ahead, behind := l.back, (*task)(nil)
	b.turns++
	if s.deed, s.turn = r.deed, b.turns; r.to.newestFirst {
		ahead, behind, s.turn = nil, l.front, -b.turns
	}
	b.link(l, ahead, r.task)
	b.link(l, r.task, behind)
	l.length++
}

// link makes two tasks neighbours. Nil stands for an end of the line.
func (b *board) link(l *line, ahead, behind *task) {
	if ahead == nil {
		l.front = behind
	} else {
		b.seats[ahead.index].behind = behind
	}
	if behind == nil {
		l.back = ahead
	} else {
		b.seats[behind.index].ahead = ahead
	}
}

// changes draws the places that look different since the last call.
// The named tasks are drawn however far back they are.
func (b *board) changes(named []*task) map[string]replay.State {
	for _, t := range slices.Concat(b.named, named) {
		b.lines[b.seats[t.index].to.index].changed = true
	}
	b.named = slices.SortedFunc(slices.Values(named), func(x, y *task) int { return b.seats[x.index].turn - b.seats[y.index].turn })
	states := map[string]replay.State{}
	for i, p := range b.trace.places {
		if l := &b.lines[i]; l.changed {
			if state := b.draw(p); !reflect.DeepEqual(state, l.drawn) {
				l.drawn, states[p.id()] = state, state
			}
			l.changed = false
		}
	}
	return states
}

func (b *board) draw(p *place) replay.State {
	l := b.lines[p.index]
	var shown []*task
	for t := l.front; t != nil && len(shown) < maxChips; t = b.seats[t.index].behind {
		shown = append(shown, t)
	}
	for _, t := range b.named {
		if b.seats[t.index].to == p && !slices.Contains(shown, t) {
			shown = append(shown, t)
		}
	}

	state, next := replay.State{Note: l.note}, l.front
	for _, t := range append(shown, nil) {
		if t != next {
			state.Chips = append(state.Chips, replay.Chip{Tone: replay.Gap})
		}
		if t != nil {
			s := b.seats[t.index]
			state.Chips = append(state.Chips, replay.Chip{Key: strconv.Itoa(t.id), Text: tame(t.name, maxName), Tag: t.tag(), Note: s.note, Tone: p.tone})
			next = s.behind
		}
	}
	if l.length > 2 { // a narrow screen may have room for no more
		state.Note = fmt.Sprint(l.length, " in all")
	}
	return state
}
