package main

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	waker "github.com/edo/edo/chapters/03-waker"
	"github.com/edo/edo/internal/book/game"
	"github.com/edo/edo/internal/author/games/chart"
)

// A theft is a full ring of four, its owner and a thief.
type theft struct {
	chart.Stage
	ring  *ring
	tasks [6]waker.Task // A to F
	given string        // what the ring has accepted
	slots [4]string     // what was in each at the last look
	loot  string        // what has left them
}

func main() {
	chart.Main(func(s chart.Stage) chart.Scene {
		t := &theft{Stage: s, ring: newRing(4, nil), given: "ABCD"}
		for i := range t.slots {
			t.ring.tryPush(&t.tasks[i])
			chart.Show(s, &t.ring.slots[i], t.letter)
		}
		chart.Show(s, &t.ring.heads, func(heads uint64) string {
			claimed, head := unpack(heads)
			return fmt.Sprintf("(%d,%d)", claimed, head)
		})
		return chart.Scene{Threads: []func(){func() { t.ring.stealHalf() }, t.owner}, Look: t.look}
	})
}

func (t *theft) owner() {
	for _, task := range []*waker.Task{&t.tasks[4], &t.tasks[5]} {
		if t.ring.tryPush(task) {
			t.given += t.letter(task)
			t.Note(t.letter(task) + " is pushed")
		} else {
			t.Note("The ring is full, so " + t.letter(task) + " is refused")
		}
	}
}

func (t *theft) letter(task *waker.Task) string {
	for i := range t.tasks {
		if task == &t.tasks[i] {
			return string(rune('A' + i))
		}
	}
	return ""
}

func (t *theft) look(over bool) (view game.View) {
	claimed, head := unpack(t.ring.heads.Load())
	tail := t.ring.tail.Load()
	var slots []game.Cell
	var queued string
	for position := claimed; position != claimed+t.ring.size(); position++ {
		i := position % t.ring.size()
		was, now := t.slots[i], t.letter(t.ring.slot(position).Load())
		t.slots[i] = now
		cell := game.Cell{Name: fmt.Sprint("Slot ", i), Value: cmp.Or(now, "nil")}
		switch {
		case now == "":
			t.loot += was
		case was != "" && was != now:
			view.Broken = true
			view.Verdict = fmt.Sprintf("The owner has put %s on top of %s, which the thief had yet to copy. %[2]s will never run.", now, was)
		}
		if position < head {
			cell.Tone = "hot"
		} else if position < tail {
			cell.Tone, queued = "blue", queued+now
		}
		slots = append(slots, cell)
	}
	slices.SortFunc(slots, func(a, b game.Cell) int { return cmp.Compare(a.Name, b.Name) })
	view.Rows = [][]game.Cell{slots, {
		{Name: "claimed", Value: fmt.Sprint(claimed)},
		{Name: "head", Value: fmt.Sprint(head)},
		{Name: "tail", Value: fmt.Sprint(tail)},
		{Name: "loot", Value: cmp.Or(spaced(t.loot), "none")},
	}}
	if over && !view.Broken {
		view.Broken = t.loot+queued != t.given
		view.Verdict = fmt.Sprintf("%s went in. The thief has %s, and the ring has %s.", spaced(t.given), spaced(t.loot), spaced(queued))
	}
	return view
}

func spaced(letters string) string { return strings.Join(strings.Split(letters, ""), " ") }
