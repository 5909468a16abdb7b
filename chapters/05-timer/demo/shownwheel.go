package main

import (
	"bytes"
	"cmp"
	"fmt"
	"slices"
	"time"

	waker "github.com/edo/edo/chapters/03-waker"
	timer "github.com/edo/edo/chapters/05-timer"
	"github.com/edo/edo/internal/kit/replay"
	"github.com/edo/edo/internal/kit/scene"
)

// A shownWheel is the replay's Wheel, which reports each Advance, and its parker,
// which reports each sleep.
type shownWheel struct {
	timer.Wheel
	waker.Parker
	r                *scene.Recorder
	driver           *timer.Driver
	began            time.Time
	firing           []timer.Tick // out of the wheel, and not yet woken
	fired            []timer.Tick
	moved            []timer.Filing // by the latest Advance
	sleeps, advances int
}

func (w *shownWheel) clock() timer.Tick { return timer.Tick(time.Since(w.began) / time.Millisecond) }

func (w *shownWheel) Advance(now timer.Tick) []*timer.Entry {
	if w.advances++; now != w.clock() {
		w.r.Say("driver", "The driver advances the wheel to tick %d.", now)
		w.r.Fail("By the clock it is tick %d (steps 5.4 and 5.6).", w.clock())
	}
	before := w.timers()
	due := w.Wheel.Advance(now)
	for _, e := range due {
		w.firing = append(w.firing, e.PeekTick())
	}
	var lost []timer.Tick
	for _, was := range before {
		if is, found := w.find(was.When); found && is != was {
			w.moved = append(w.moved, is)
		} else if !found && !slices.Contains(w.firing, was.When) {
			lost = append(lost, was.When)
		}
	}

	if reached, _ := w.Peek(); reached != now {
		w.r.Say("Advance", "`Advance` is called for tick %d, and leaves the wheel's own time at %d.", now, reached)
		w.r.Fail("Afterwards the two must be equal, because every place depends on now (step 5.14).")
	}
	if len(lost) > 0 {
		w.r.Say("Advance", "Now is `%s`. `Advance` does not return %s, and yet the wheel no longer has it.", digits(now), list(lost))
		w.r.Fail("A timer is either due, or filed again. This one will never fire (step 5.14).")
	}
	for _, f := range w.moved {
		w.r.Say("Advance", "Now is `%s`, and the slot cascades: `%d` is filed again, on level %d.", digits(now), f.When, f.Level)
		w.r.Still()
	}
	for _, when := range w.firing {
		if _, stays := w.find(when); stays || when != now {
			w.r.Say("Advance", "Now is `%s`, and `Advance` returns `%d` as due.", digits(now), when)
			w.r.Fail("It must take out, and return, just the timers whose tick has come (step 5.14).")
		}
		w.r.Say("Advance", "Now is `%s`, the very tick of timer `%d`, so `Advance` takes it out of the wheel.", digits(now), when)
	}
	if len(w.moved)+len(w.firing) == 0 && slices.ContainsFunc(before, func(f timer.Filing) bool { return !belongs(f, now) }) {
		w.r.Say("Advance", "Now is `%s`, and `Advance` moves no timer.", digits(now))
	}
	return due
}

// belongs reports whether a timer is where the lesson's rule of digits puts it.
func belongs(f timer.Filing, now timer.Tick) bool {
	its, nows := f.When>>(6*f.Level), now>>(6*f.Level)
	return its/64 == nows/64 && its > nows && f.Slot == int(its%64)
}

func (w *shownWheel) checkPlaces() {
	now, timers := w.Peek()
	for _, f := range timers {
		if !belongs(f, now) && now == w.clock() {
			w.r.Fail("Timer `%d` is on level %d, in slot %d. It belongs in the narrowest slot that covers its tick, until it is due (steps 5.11 to 5.14).", f.When, f.Level, f.Slot)
		}
	}
}

// timers returns what is in the wheel, the nearest first.
func (w *shownWheel) timers() []timer.Filing {
	_, timers := w.Peek()
	slices.SortFunc(timers, func(a, b timer.Filing) int { return cmp.Compare(a.When, b.When) })
	return timers
}

func (w *shownWheel) find(when timer.Tick) (timer.Filing, bool) {
	for _, f := range w.timers() {
		if f.When == when {
			return f, true
		}
	}
	return timer.Filing{}, false
}

func (w *shownWheel) ticks() (ticks []timer.Tick) {
	for _, f := range w.timers() {
		ticks = append(ticks, f.When)
	}
	return ticks
}

func list(ticks []timer.Tick) string {
	var names []string
	for _, tick := range ticks {
		names = append(names, fmt.Sprint(tick))
	}
	return scene.List(names)
}

func digits(t timer.Tick) string { return fmt.Sprintf("%d:%02d:%02d", t/64/64, t/64%64, t%64) }

func (w *shownWheel) draw(p scene.Picture) {
	chip := func(when timer.Tick, tone replay.Tone) replay.Chip {
		return replay.Chip{Key: fmt.Sprint(when), Text: fmt.Sprint(when), Note: digits(when), Tone: tone}
	}
	now, _ := w.Peek()
	p.Put("now", replay.Chip{Text: fmt.Sprint(now), Note: digits(now)})
	for level := range shownLevels {
		place, cells := fmt.Sprint("level ", level), bytes.Repeat([]byte{replay.CellEmpty}, 64)
		cells[now>>(6*level)%64] = replay.CellHot
		for _, f := range w.timers() {
			if f.Level != level {
				continue
			}
			cells[f.Slot] = replay.CellFull
			if slices.Contains(w.moved, f) {
				p.Put(place, chip(f.When, replay.Hot))
			} else {
				p.Put(place, chip(f.When, replay.Blue))
			}
		}
		p.Cells(place, cells)
	}
	for _, when := range w.firing {
		p.Put("now", chip(when, replay.Hot))
	}
	for _, when := range w.fired {
		p.Put("fired", replay.Chip{Key: fmt.Sprint(when), Text: fmt.Sprint(when), Tone: replay.Good})
	}
}
