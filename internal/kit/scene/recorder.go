// Package scene records a short run of a chapter's code, for the book's viewer.
//
// A scene wraps the code that it watches, and calls Say as things happen. Each
// Say draws the board again from the real queues and slots. The code may be wrong,
// so a sentence tells only what has been seen, and Flag names a rule that it breaks.
// Time is virtual, so the same code gives the same replay every time.
package scene

import (
	"encoding/json"
	"fmt"
	"reflect"
	"sync"
	"time"

	"github.com/edo/edo/internal/kit/replay"
)

// maxEvents ends a scene whose code is stuck in a loop.
const maxEvents = 300

// stops is the last sentence of a run that did not reach its end.
const stops = "The run stops here, and the board is as it was last seen."

// A Recorder collects a scene's events. Any goroutine may use it, but the scene
// must make sure that they take turns, or the order will vary.
type Recorder struct {
	start   time.Time // zero if the scene has no clock
	drawers []func(Picture)
	rules   []func()
	stopped chan struct{}

	// mu guards the fields below. It is also taken on each side of a Sleep. Threads
	// that take turns by the clock alone are then in order for the memory model too.
	mu      sync.Mutex
	journal *json.Encoder
	events  int
	shown   Picture
	flagged map[string]bool
}

// Draw adds to what is drawn at each event.
func (r *Recorder) Draw(draw func(Picture)) { r.drawers = append(r.drawers, draw) }

// Always adds a rule that must hold at each event. It calls Flag if it does not.
func (r *Recorder) Always(rule func()) { r.rules = append(r.rules, rule) }

// Say records an event: who acted, a sentence, and the board as it now stands.
func (r *Recorder) Say(who, format string, args ...any) {
	if r.add(who, fmt.Sprintf(format, args...)) == maxEvents {
		r.add("edo", stops)
		r.Fail("The run is still going after %d events. It should have ended long ago.", maxEvents)
	}
	for _, rule := range r.rules {
		rule()
	}
}

func (r *Recorder) add(who, text string) (events int) {
	r.mu.Lock()
	defer r.mu.Unlock()
	now := Picture{}
	for _, draw := range r.drawers {
		draw(now)
	}
	event := replay.Event{Who: who, Text: text, Changes: map[string]replay.State{}}
	if !r.start.IsZero() {
		event.Clock = Milliseconds(time.Since(r.start))
	}
	for _, picture := range []Picture{r.shown, now} {
		for id := range picture {
			if !reflect.DeepEqual(r.shown[id], now[id]) {
				event.Changes[id] = now[id]
			}
		}
	}
	r.note(entry{Event: &event})
	r.shown = now
	r.events++
	return r.events
}

// note needs no check: a journal that is cut short is read as a run that stopped.
func (r *Recorder) note(e entry) { _ = r.journal.Encode(e) }

// Flag says what is wrong at the latest event, unless it has been said before.
func (r *Recorder) Flag(format string, args ...any) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if fault := fmt.Sprintf(format, args...); !r.flagged[fault] {
		r.flagged[fault] = true
		r.note(entry{Fault: fault})
	}
}

// Fail is Flag, for a fault after which the run cannot go on. It never returns.
func (r *Recorder) Fail(format string, args ...any) {
	r.Flag(format, args...)
	r.Stop()
}

// Stop ends the run. It never returns, and neither does any later use of r.
func (r *Recorder) Stop() {
	r.mu.Lock()
	r.note(entry{End: true})
	close(r.stopped)
	r.mu.Lock() // unlike most waits, this one is no deadlock to synctest
}

// Sleep is time.Sleep for a thread that shares the scene's variables with another.
func (r *Recorder) Sleep(d time.Duration) {
	r.takeTurn()
	time.Sleep(d)
	r.takeTurn()
}

func (r *Recorder) takeTurn() {
	r.mu.Lock()
	defer r.mu.Unlock()
}

// Still makes the latest event the one that is shown in print, unless one is already
// chosen.
func (r *Recorder) Still() {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.note(entry{Still: true})
}
