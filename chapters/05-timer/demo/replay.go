package main

import (
	"slices"
	"time"

	future "github.com/edo/edo/chapters/01-future"
	waker "github.com/edo/edo/chapters/03-waker"
	timer "github.com/edo/edo/chapters/05-timer"
	"github.com/edo/edo/internal/kit/replay"
	"github.com/edo/edo/internal/kit/scene"
)

const shownLevels = 3

var cascadeScene = scene.Scene{
	Name:  "cascade",
	Title: "Four timers and the wheel. Each is named for its tick, with that tick's digits in base 64. The red slots are the digits of now.",
	Board: []replay.Panel{{Title: "The wheel", Wide: true, Places: []replay.Place{
		{ID: "now", Label: "now"},
		{ID: "level 2", Label: "level 2"}, {ID: "level 1", Label: "level 1"}, {ID: "level 0", Label: "level 0"},
		{ID: "fired", Label: "fired"},
	}}},
	Play: playCascade,
}

func playCascade(r *scene.Recorder) {
	w := &shownWheel{Parker: waker.NewCondParker(), r: r, began: time.Now()}
	w.driver = timer.NewDriver(w, w)
	r.Draw(w.draw)
	r.Always(w.checkPlaces)
	r.Say("main", "The wheel is empty. A slot is 1 tick wide on level 0, 64 on level 1, and 4,096 on level 2.")

	ticks := []timer.Tick{30, 150, 170, 4300}
	for _, when := range ticks {
		w.startSleep(when)
	}
	for len(w.fired) < len(ticks) {
		advances := w.advances
		w.driver.Park(waker.Forever)
		if len(w.firing) > 0 {
			r.Say("driver", "`Park` returns, and the waker of %s has not been called.", list(w.firing))
			r.Fail("A timer that leaves the wheel must have its alarm sent (step 5.6), and the sleep must have left its waker there (step 5.7).")
		} else if w.advances == advances {
			r.Say("driver", "`Park` returns, and has not advanced the wheel.")
			r.Fail("After each sleep, the driver must fire every timer that is due (step 5.6).")
		}
	}
	r.Say("main", "All have fired. In %d ticks the thread woke %d times.", w.clock(), w.sleeps)
}

// startSleep polls a sleep that should end at the tick when.
func (w *shownWheel) startSleep(when timer.Tick) {
	before := len(w.timers())
	_, ready := w.driver.Sleep(time.Duration(when) * time.Millisecond).Poll(future.NewContext(&bell{w, when})).Get()
	f, found := w.find(when)
	if ready || !found || len(w.timers()) != before+1 {
		w.r.Say("Sleep", "A sleep of %d ms answers %s at its first poll. The wheel now holds %s.", when, scene.Answer(ready), list(w.ticks()))
		w.r.Fail("It should be `Pending`, with one new timer in the wheel, for tick %d (steps 5.4, 5.5, 5.7 and 5.12).", when)
	}
	if f.Level >= shownLevels {
		w.r.Say("Insert", "Tick %d is `%s`. It is filed on level %d, which is not on the board.", when, digits(when), f.Level)
		return
	}
	why := "It is filed"
	if now, _ := w.Peek(); belongs(f, now) {
		why = "The highest digit in which it differs from now puts it"
	}
	w.r.Say("Insert", "Tick %d is `%s`. %s on level %d, in slot %d.", when, digits(when), why, f.Level, f.Slot)
}

// Park is the driver's sleep.
func (w *shownWheel) Park(timeout time.Duration) {
	w.Parker.Park(0) // uses up the Unpark of the first timer, which is not part of the story
	w.sleeps++
	w.moved = nil
	timers := w.timers()
	if len(timers) == 0 {
		return
	}
	first, length := timers[0], "for "+scene.Milliseconds(timeout)
	if timeout > 100*365*24*time.Hour {
		length = "for ever"
	}
	begins := first.When >> (6 * first.Level) << (6 * first.Level)
	w.r.Say("driver", "The first occupied slot is %d on level %d, which begins at tick %d. The driver sleeps %s.", first.Slot, first.Level, begins, length)
	switch next, ok := w.Next(); {
	case !ok:
		w.r.Fail("`Next` says that the wheel is empty. It learns that from the `occupied` words (steps 5.12 and 5.13).")
	case next != begins:
		w.r.Fail("`Next` says tick %d. It must find the first occupied slot, from `occupied` words that are correct (steps 5.12 to 5.14).", next)
	case timeout != time.Duration(begins)*time.Millisecond-time.Since(w.began):
		w.r.Fail("It must sleep until that tick begins, no longer and no shorter (step 5.6).")
	case w.driver.PeekLocked():
		w.r.Flag("The driver's lock is held, so nobody can start or cancel a timer during this sleep (step 5.6).")
	}
	w.Parker.Park(timeout)
}

// A bell is the waker of one of the scene's sleeps.
type bell struct {
	w    *shownWheel
	when timer.Tick
}

func (b *bell) Wake() {
	w := b.w
	if !slices.Contains(w.firing, b.when) {
		w.r.Say("driver", "The waker of `%d` is called, although `Advance` has not just taken that timer out.", b.when)
		w.r.Fail("A sleep wakes its task once, when its timer is due (steps 5.5 to 5.7).")
	}
	w.firing = slices.DeleteFunc(w.firing, func(t timer.Tick) bool { return t == b.when })
	w.fired = append(w.fired, b.when)
	locked, lock := w.driver.PeekLocked(), "released"
	if locked {
		lock = "still held"
	}
	w.r.Say("driver", "With its lock %s, the driver sends the alarm of `%d`, which calls the sleeper's waker.", lock, b.when)
	if locked {
		w.r.Flag("A waker may start or cancel a timer, and would then wait for that lock for ever (step 5.6).")
	}
}
