package timer

import (
	"cmp"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
)

// A model is the simplest Store there can be: a slice, sorted whenever it
// grows. The heap and the wheel must do as it does.
type model struct{ entries []*Entry }

func (m *model) Insert(e *Entry) {
	m.entries = append(m.entries, e)
	slices.SortStableFunc(m.entries, byTick)
}

func (m *model) Remove(e *Entry) {
	m.entries = slices.DeleteFunc(m.entries, func(other *Entry) bool { return other == e })
}

func (m *model) Next() (Tick, bool) {
	if len(m.entries) == 0 {
		return 0, false
	}
	return m.entries[0].when, true
}

func (m *model) Advance(now Tick) (due []*Entry) {
	for len(m.entries) > 0 && m.entries[0].when <= now {
		due, m.entries = append(due, m.entries[0]), m.entries[1:]
	}
	return due
}

func (m *model) holds(e *Entry) bool { return slices.Contains(m.entries, e) }

func byTick(a, b *Entry) int { return cmp.Compare(a.when, b.when) }

// A move is one call of a Store's method.
type move struct {
	method string
	tick   Tick // the timer's, or Advance's argument
}

// A trial makes the same moves on a store and on the model.
type trial[S Store] struct {
	fresh   func() S
	methods []string // to choose from; one that is there twice is twice as likely
	maxBits int      // a move looks up to 1<<maxBits ticks ahead

	// flaw says what is wrong inside s, which should hold exactly want, or "".
	flaw func(s S, want []*Entry) string
}

// run plays seeded random games, and reports the first that fails, shortened.
func (tr trial[S]) run(t *testing.T) {
	t.Helper()
	for seed := range uint64(200) {
		moves := tr.deal(rand.New(rand.NewPCG(seed, 5)))
		if tr.play(moves) != "" {
			t.Fatal(tr.tell(tr.shorten(moves)))
		}
	}
}

func (tr trial[S]) deal(random *rand.Rand) (moves []move) {
	var now Tick
	inserted := []Tick{1}
	reach := 1 + random.IntN(tr.maxBits)
	for range 80 {
		m := move{tr.methods[random.IntN(len(tr.methods))], now + 1 + Tick(random.Uint64N(2<<random.IntN(reach)))}
		switch old := inserted[random.IntN(len(inserted))]; {
		case m.method == "Remove":
			m.tick = old
		case random.IntN(3) == 0: // at another timer, or just beside it
			m.tick = old - 1 + Tick(random.IntN(3))
		case random.IntN(3) == 0: // where a slot of the wheel begins
			m.tick &^= 1<<(slotBits*random.IntN(levels+1)) - 1
		}
		switch m.method {
		case "Insert":
			inserted = append(inserted, max(m.tick, 1))
		case "Advance":
			now = max(now, m.tick)
		}
		moves = append(moves, m)
	}
	return moves
}

// play returns the first thing that goes wrong, or "". It skips a move that the
// Store interface forbids, so any list of moves can be played.
func (tr trial[S]) play(moves []move) string {
	store, want, now := tr.fresh(), new(model), Tick(0)
	for _, m := range moves {
		var fault string
		at := slices.IndexFunc(want.entries, func(e *Entry) bool { return e.when == m.tick })
		switch {
		case m.method == "Insert" && m.tick > now:
			e := &Entry{when: m.tick}
			store.Insert(e)
			want.Insert(e)
		case m.method == "Remove" && at >= 0:
			store.Remove(want.entries[at])
			want.Remove(want.entries[at])
		case m.method == "Advance" && m.tick >= now:
			now = m.tick
			fault = dueFault(store.Advance(now), want.Advance(now), now)
		}
		fault = cmp.Or(fault, tr.flaw(store, want.entries))
		if slices.Contains(tr.methods, "Advance") {
			fault = cmp.Or(fault, nextFault(store, want, now))
		}
		if fault != "" {
			return fault
		}
	}
	return ""
}

// shorten drops moves for as long as what is left still fails.
func (tr trial[S]) shorten(moves []move) []move {
	for i := range moves {
		if fewer := slices.Concat(moves[:i], moves[i+1:]); tr.play(fewer) != "" {
			return tr.shorten(fewer)
		}
	}
	return moves
}

func (tr trial[S]) tell(moves []move) string {
	lines := []string{tr.play(moves), "", "These calls lead there, from empty:"}
	for _, m := range moves {
		if m.method == "Advance" {
			lines = append(lines, fmt.Sprintf("  Advance to %d", m.tick))
		} else {
			lines = append(lines, fmt.Sprintf("  %s a timer due at %d", m.method, m.tick))
		}
	}
	return strings.Join(lines, "\n")
}

// dueFault compares what Advance(now) returned with what it should have.
func dueFault(got, want []*Entry, now Tick) string {
	for i, e := range got {
		switch {
		case e == nil:
			return fmt.Sprintf("Advance(%d) returned a nil entry.", now)
		case e.when > now:
			return fmt.Sprintf("Advance(%d) returned the timer due at %d. It would fire early.", now, e.when)
		case !slices.Contains(want, e) || slices.Contains(got[:i], e):
			return fmt.Sprintf("Advance(%d) returned the timer due at %d, which had already been taken out.", now, e.when)
		}
	}
	for _, e := range want {
		if !slices.Contains(got, e) {
			return fmt.Sprintf("Advance(%d) did not return the timer due at %d. It would fire late, or never.", now, e.when)
		}
	}
	if !slices.IsSortedFunc(got, byTick) {
		return fmt.Sprintf("Advance(%d) returned %v, which is not earliest first.", now, ticksOf(got))
	}
	return ""
}

func nextFault(store Store, want *model, now Tick) string {
	got, ok := store.Next()
	nearest, waiting := want.Next()
	switch {
	case ok != waiting:
		return fmt.Sprintf("Next says %t, and the timers in the store are %v. False means that there are none.", ok, ticksOf(want.entries))
	case ok && got > nearest:
		return fmt.Sprintf("Next is %d, so the driver would sleep through the timer due at %d.", got, nearest)
	case ok && got <= now:
		return fmt.Sprintf("Next is %d after Advance(%d), so the driver would never sleep.", got, now)
	}
	return ""
}

func entriesAt(ticks ...Tick) (entries []*Entry) {
	for _, tick := range ticks {
		entries = append(entries, &Entry{when: tick})
	}
	return entries
}

// ticksOf gives a nil entry as -1.
func ticksOf(entries []*Entry) []int64 {
	ticks := slices.Repeat([]int64{-1}, len(entries))
	for i, e := range entries {
		if e != nil {
			ticks[i] = int64(e.when)
		}
	}
	return ticks
}

func sameEntries(a, b []*Entry) bool {
	return len(a) == len(b) && !slices.ContainsFunc(b, func(e *Entry) bool { return !slices.Contains(a, e) })
}

// failOn ends the test if there is a fault, and says what came before it.
func failOn(t *testing.T, fault, before string, args ...any) {
	t.Helper()
	if fault != "" {
		t.Fatalf("%s\n%s", fmt.Sprintf(before, args...), fault)
	}
}
