package tracefile

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/edo/edo/internal/kit/replay"
)

// pageSize is how many events a page holds if it has no server to ask for more.
const pageSize = 2000

// A Trace is a file that has been read. It never changes, so goroutines may share it.
// Its events are numbered from 1.
type Trace struct {
	layout
	dropped uint64
	records []record
	deeds   map[deed]*deed
	tasks   []*task // by index
	byID    map[int]*task
}

// A record is one event. A file may have millions, so all that repeats is in the deed.
type record struct {
	micros      float64
	task, other *task // those that the sentence names, or nil
	*deed
}

// A deed is what an event does, apart from its time and its tasks.
type deed struct {
	who, sentence string
	to            *place // where the task goes; with no task, the place that gets the note
	note          string
}

// In a deed's sentence these stand for the record's tasks. No tamed text has them.
const theTask, theOther = "\x01", "\x02"

func newTrace(runtimes []runtime, dropped uint64) *Trace {
	return &Trace{layout: newLayout(runtimes), dropped: dropped, deeds: map[deed]*deed{}, byID: map[int]*task{}}
}

func (t *Trace) add(e *event) error {
	tell := tellers[e.Cat+" "+e.Ph]
	if tell == nil {
		return nil // a track's name, or an event that was added to the format later
	}
	m, err := t.moment(e)
	if err != nil {
		return err
	}
	m.sentence = tell(m)
	if t.deeds[m.deed] == nil {
		t.deeds[m.deed] = new(m.deed)
	}
	r := record{e.TS, m.task, m.other, t.deeds[m.deed]}
	t.records = append(t.records, r)
	for _, named := range r.named() {
		if named.events++; named.events == 1 {
			named.first = len(t.records)
		}
		named.last = len(t.records)
	}
	return m.fault
}

func (r record) named() []*task {
	return slices.Compact(slices.DeleteFunc([]*task{r.other, r.task}, func(t *task) bool { return t == nil }))
}

// Summary says how much the file holds.
func (t *Trace) Summary() string {
	return fmt.Sprintf("The trace has %s and %s.", count(len(t.records), "event"), count(len(t.tasks), "task")) + t.loss()
}

func (t *Trace) loss() string {
	if t.dropped == 0 {
		return ""
	}
	return fmt.Sprintf(" The recorder had no room for the last %s of the run.", count(t.dropped, "event"))
}

func count[N int | uint64](n N, thing string) string {
	if n != 1 {
		thing += "s"
	}
	return fmt.Sprint(n, " ", thing)
}

// Check returns an error if no event has that number.
func (t *Trace) Check(number int) error {
	if number < 1 || number > len(t.records) {
		return fmt.Errorf("there is no event %d: the trace has %d", number, len(t.records))
	}
	return nil
}

// From returns a replay that needs no server, of up to pageSize events.
// The number of the first must pass Check.
func (t *Trace) From(first int) *replay.Replay {
	last := min(first+pageSize-1, len(t.records))
	var numbers []int
	for number := first; number <= last; number++ {
		numbers = append(numbers, number)
	}
	r := t.replay(numbers)
	r.Title = fmt.Sprintf("Events %d to %d of %d.", first, last, len(t.records)) + t.loss()
	if len(numbers) < len(t.records) {
		r.Title += " To move through all of them, run `edo trace` without `-o`."
	}
	r.Excerpt.First, r.Excerpt.Last = first, last
	return r
}

// around returns a replay of the events on both sides of a number. If followed is
// not nil, it has only the events about that task.
func (t *Trace) around(number int, followed *task) *replay.Replay {
	first, last, reach := 1, len(t.records), 60
	if followed != nil {
		// Every place may change between two of its events, so a larger board gets fewer of them.
		first, last, reach = followed.first, followed.last, min(max(1500/len(t.places), 8), reach)
	}
	collect := func(number, step int) (numbers []int) {
		for ; first <= number && number <= last && len(numbers) < reach; number += step {
			if r := t.records[number-1]; followed == nil || r.task == followed || r.other == followed {
				numbers = append(numbers, number)
			}
		}
		return numbers
	}
	number = min(max(number, first), last)
	before := collect(number-1, -1)
	slices.Reverse(before)

	r := t.replay(append(before, collect(number, 1)...))
	r.Title, r.Still = t.Summary(), len(before)
	r.Excerpt.First, r.Excerpt.Last, r.Excerpt.Served = first, last, true
	return r
}

// replay tells the events with the given numbers, which ascend.
func (t *Trace) replay(numbers []int) *replay.Replay {
	r := &replay.Replay{Name: "trace", Board: t.panels(), Excerpt: &replay.Excerpt{Total: len(t.records), Tasks: []replay.Task{}}}
	b, applied, described := newBoard(t), 0, map[*task]bool{}
	for _, number := range numbers {
		for ; applied < number; applied++ {
			b.apply(t.records[applied])
		}
		rec := t.records[number-1]
		e := replay.Event{
			Number: number, Clock: fmt.Sprintf("%.3f ms", rec.micros/1000), Who: rec.who, Changes: b.changes(rec.named()),
			Text: strings.NewReplacer(theTask, rec.task.mention(), theOther, rec.other.mention()).Replace(rec.sentence),
		}
		for _, named := range rec.named() {
			if e.About = append(e.About, strconv.Itoa(named.id)); !described[named] {
				r.Excerpt.Tasks, described[named] = append(r.Excerpt.Tasks, named.describe(nil)), true
			}
		}
		if rec.task == nil && rec.to != nil {
			e.About = append(e.About, rec.to.id())
		}
		r.Events = append(r.Events, e)
	}
	return r
}
