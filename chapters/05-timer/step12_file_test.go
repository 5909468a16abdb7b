package timer

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/edo/edo/internal/kit/harness"
)

// wheelFlaw says what is wrong with w, which should hold exactly want, or "".
func wheelFlaw(w *Wheel, want []*Entry) string {
	var held []*Entry
	for l := range w.levels {
		for s := range slots {
			first, marked := w.levels[l].slots[s].first, w.levels[l].occupied>>s&1 == 1
			if first != nil && !marked {
				return fmt.Sprintf("Level %d, slot %d holds a timer, but its bit in occupied is clear. The timer would never be found.", l, s)
			}
			if first == nil && marked {
				return fmt.Sprintf("Level %d, slot %d is empty, but its bit in occupied is set. The driver would wake for nothing.", l, s)
			}
			for e := first; e != nil && len(held) <= len(want); e = e.next {
				if fault := placeFault(w.now, e, l, s); fault != "" {
					return fault
				}
				held = append(held, e)
			}
		}
	}
	if !sameEntries(held, want) {
		return fmt.Sprintf("The wheel holds %v, and should hold %v, in some order.", ticksOf(held), ticksOf(want))
	}
	return ""
}

// placeFault says why e should not be in level l, slot s, or "".
func placeFault(now Tick, e *Entry, l, s int) string {
	if e.when <= now {
		return fmt.Sprintf("w.now is %d, and the timer due at %d is still in the wheel.", now, e.when)
	}
	if level, slot := place(now, e.when); level != l || slot != s {
		return fmt.Sprintf("The timer due at %d (%s) is in level %d, slot %d.\nWith w.now at %d (%s), its place is level %d, slot %d.",
			e.when, digits(e.when), l, s, now, digits(now), level, slot)
	}
	if e.level != l || e.slot != s {
		return fmt.Sprintf("The timer due at %d is in level %d, slot %d, but its own fields say level %d, slot %d.\nRemove would look in the wrong list.", e.when, l, s, e.level, e.slot)
	}
	return ""
}

// filingFlaw is wheelFlaw, with the usual reason for a change that went missing.
func filingFlaw(w *Wheel, want []*Entry) string {
	fault := wheelFlaw(w, want)
	if strings.HasPrefix(fault, "The wheel holds") {
		fault += "\nDid you change a copy? Levels and lists are structs, so take the address: &w.levels[e.level]."
	}
	return fault
}

func wheelTrial(methods ...string) trial[*Wheel] {
	return trial[*Wheel]{fresh: func() *Wheel { return new(Wheel) }, methods: methods, maxBits: 40, flaw: wheelFlaw}
}

// wheelOf returns a wheel at now that holds timers due at ticks, and those timers.
func wheelOf(now Tick, ticks ...Tick) (*Wheel, []*Entry) {
	w, entries := &Wheel{now: now}, entriesAt(ticks...)
	for _, e := range entries {
		w.Insert(e)
	}
	return w, entries
}

func TestStep5_12_InsertFilesATimerAtItsPlace(t *testing.T) {
	harness.Run(t, func(t *testing.T) {
		for _, when := range []Tick{120, 127, 130, 5000, 1 << 40} {
			w, entries := wheelOf(100, when)
			failOn(t, filingFlaw(w, entries), "A timer due at %d was inserted into an empty wheel, with w.now at 100.", when)
		}
	})
}

func TestStep5_12_ASlotIsOccupiedUntilItsLastTimerGoes(t *testing.T) {
	harness.Run(t, func(t *testing.T) {
		w, entries := wheelOf(100, 300, 301, 302, 130)
		failOn(t, filingFlaw(w, entries), "Timers due at 300, 301, 302 and 130 were inserted, with w.now at 100.")
		for i, e := range entries {
			w.Remove(e)
			failOn(t, filingFlaw(w, entries[i+1:]), "The timer due at %d was removed from among %v, with w.now at 100.", e.when, ticksOf(entries[i:]))
		}
	})
}

func TestStep5_12_InsertsAndRemovesKeepTheWheelTrue(t *testing.T) {
	harness.Run(t, func(t *testing.T) {
		wheelTrial("Insert", "Insert", "Remove").run(t)
	})
}

func TestStep5_12_NeitherMethodGoesThroughASlot(t *testing.T) {
	harness.Run(t, func(t *testing.T) {
		harness.IfStuck("Insert or Remove is too slow when many timers share a slot. Neither needs to go through the list:\nit is empty when its first is nil, and entries() visits every timer.")
		w, entries := wheelOf(0, slices.Repeat([]Tick{5000}, manyCalls)...)
		for _, e := range entries {
			w.Remove(e)
		}
		failOn(t, filingFlaw(w, nil), "Many timers due at 5000 were inserted, and then all were removed.")
	})
}
