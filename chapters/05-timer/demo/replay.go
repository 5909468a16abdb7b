package main

import (
	"bytes"
	"cmp"
	"fmt"
	"slices"
	"time"

	future "github.com/edo/edo/chapters/01-future"
	waker "github.com/edo/edo/chapters/03-waker"
	timer "github.com/edo/edo/chapters/05-timer"
	"github.com/edo/edo/internal/kit/replay"
	"github.com/edo/edo/internal/kit/scene"
)

var cascadeScene = scene.Scene{
	Name:  "cascade",
	Title: "Four timers fall through the wheel. Each is named for its tick, with that tick's digits in base 64. The red slots are the digits of now.",
	Board: []replay.Panel{{Title: "The wheel", Wide: true, Places: []replay.Place{
		{ID: "now", Label: "now"},
		{ID: "level 2", Label: "level 2"}, {ID: "level 1", Label: "level 1"}, {ID: "level 0", Label: "level 0"},
		{ID: "fired", Label: "fired"},
	}}},
	Play: playCascade,
}

// A shownWheel is a Wheel that reports each Advance, and a parker that reports
// each sleep.
type shownWheel struct {
	timer.Wheel
	waker.Parker
	r      *scene.Recorder
	firing []timer.Tick // out of the wheel, and not yet woken
	fired  []timer.Tick
	moved  []timer.Filing // by the latest Advance
	sleeps int
}

func playCascade(r *scene.Recorder) {
	w := &shownWheel{Parker: waker.NewCondParker(), r: r}
	r.Draw(w.draw)
	driver := timer.NewDriver(w, w)
	ticks := []timer.Tick{30, 150, 170, 4300}
	r.Say("main", "The wheel is empty. A slot is 1 tick wide on level 0, 64 on level 1, and 4,096 on level 2.")
	for _, when := range ticks {
		driver.Sleep(time.Duration(when) * time.Millisecond).Poll(future.NewContext(&bell{w, when}))
		for _, f := range w.timers() {
			if f.When == when {
				r.Say("Insert", "Tick %d is `%s`. The highest digit in which it differs from now puts it on level %d, in slot %d.", when, digits(when), f.Level, f.Slot)
			}
		}
	}
	for len(w.fired) < len(ticks) {
		driver.Park(waker.Forever)
	}
	now, _ := w.Peek()
	r.Say("main", "All have fired. In %d ticks the thread woke %d times, and no timer was compared with another.", now, w.sleeps)
}

func (w *shownWheel) Park(timeout time.Duration) {
	w.Parker.Park(0) // uses up the Unpark of the first timer, which is not part of the story
	w.sleeps++
	w.moved = nil
	if timers := w.timers(); len(timers) > 0 {
		next, _ := w.Next()
		w.r.Say("driver", "The first occupied slot is %d on level %d, which begins at tick %d. The driver sleeps for %s.",
			timers[0].Slot, timers[0].Level, next, scene.Milliseconds(timeout))
	}
	w.Parker.Park(timeout)
}

func (w *shownWheel) Advance(now timer.Tick) []*timer.Entry {
	before := w.timers()
	due := w.Wheel.Advance(now)
	after := w.timers()
	for _, was := range before {
		i := slices.IndexFunc(after, func(f timer.Filing) bool { return f.When == was.When })
		if i < 0 {
			w.firing = append(w.firing, was.When)
		} else if after[i] != was {
			w.moved = append(w.moved, after[i])
		}
	}
	if len(w.moved) > 0 {
		var names []string
		for _, f := range w.moved {
			names = append(names, fmt.Sprint(f.When))
		}
		w.r.Say("Advance", "Now is `%s`, and nothing is due yet. The slot cascades: filed again, %s can drop to level %d.", digits(now), scene.List(names), w.moved[0].Level)
		w.r.Still()
	}
	for _, when := range w.firing {
		w.r.Say("Advance", "Now is `%s`, the very tick of timer `%d`, so `Advance` takes it out of the wheel.", digits(now), when)
	}
	return due
}

// timers returns what is in the wheel, the nearest first.
func (w *shownWheel) timers() []timer.Filing {
	_, timers := w.Peek()
	slices.SortFunc(timers, func(a, b timer.Filing) int { return cmp.Compare(a.When, b.When) })
	return timers
}

// A bell is the waker of one of the scene's sleeps.
type bell struct {
	w    *shownWheel
	when timer.Tick
}

func (b *bell) Wake() {
	b.w.firing = slices.DeleteFunc(b.w.firing, func(t timer.Tick) bool { return t == b.when })
	b.w.fired = append(b.w.fired, b.when)
	b.w.r.Say("driver", "With its lock released, the driver sends the alarm of `%d`, which calls the sleeper's waker.", b.when)
}

func digits(t timer.Tick) string { return fmt.Sprintf("%d:%02d:%02d", t/64/64, t/64%64, t%64) }

func (w *shownWheel) draw(p scene.Picture) {
	chip := func(when timer.Tick, tone replay.Tone) replay.Chip {
		return replay.Chip{Key: fmt.Sprint(when), Text: fmt.Sprint(when), Note: digits(when), Tone: tone}
	}
	now, _ := w.Peek()
	p.Put("now", replay.Chip{Text: fmt.Sprint(now), Note: digits(now)})
	for level := range 3 {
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
