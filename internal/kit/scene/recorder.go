// Package scene records a short run of a chapter's code, for the book's viewer.
//
// A scene wraps the code that it watches, and calls Say as things happen. Each
// Say draws the board again from the real queues and slots. Time is virtual, so
// the same code gives the same replay every time.
package scene

import (
	"fmt"
	"reflect"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/edo/edo/internal/kit/replay"
)

// maxEvents ends a scene whose code is stuck in a loop.
const maxEvents = 300

// A Picture is what is in each place, by the place's ID. A place that is left out is empty.
type Picture map[string]replay.State

// Put adds chips to a place.
func (p Picture) Put(place string, chips ...replay.Chip) {
	state := p[place]
	state.Chips = append(state.Chips, chips...)
	p[place] = state
}

// Note sets the words beside a place's chips.
func (p Picture) Note(place, format string, args ...any) {
	state := p[place]
	state.Note = fmt.Sprintf(format, args...)
	p[place] = state
}

// Cells gives a place a strip, with one of replay's Cell bytes for each cell.
func (p Picture) Cells(place string, cells []byte) {
	state := p[place]
	state.Cells = string(cells)
	p[place] = state
}

// A Recorder collects a scene's events. Any goroutine may call Say, but the
// scene must make sure that they take turns, or the order will vary.
type Recorder struct {
	start   time.Time // zero if the scene has no clock
	drawers []func(Picture)
	full    chan struct{} // closed at maxEvents

	// baton is taken in each Say and on each side of a Sleep. Threads that take
	// turns by the clock alone are then in order for the memory model too.
	baton sync.Mutex

	mu     sync.Mutex // guards the fields below
	replay replay.Replay
	shown  Picture
}

// Draw adds to what is drawn at each event.
func (r *Recorder) Draw(draw func(Picture)) { r.drawers = append(r.drawers, draw) }

// Say records an event: who acted, a sentence, and the board as it now stands.
func (r *Recorder) Say(who, format string, args ...any) {
	r.baton.Lock()
	defer r.baton.Unlock()
	now := Picture{}
	for _, draw := range r.drawers {
		draw(now)
	}
	event := replay.Event{Who: who, Text: fmt.Sprintf(format, args...), Changes: map[string]replay.State{}}
	if !r.start.IsZero() {
		event.Clock = Milliseconds(time.Since(r.start))
	}

	r.mu.Lock()
	defer r.mu.Unlock()
	if len(r.replay.Events) == maxEvents {
		return
	}
	for _, picture := range []Picture{r.shown, now} {
		for id := range picture {
			if !reflect.DeepEqual(r.shown[id], now[id]) {
				event.Changes[id] = now[id]
			}
		}
	}
	r.shown, r.replay.Events = now, append(r.replay.Events, event)
	if len(r.replay.Events) == maxEvents {
		close(r.full)
	}
}

// Sleep is time.Sleep for a thread that shares the scene's variables with another.
func (r *Recorder) Sleep(d time.Duration) {
	r.passBaton()
	time.Sleep(d)
	r.passBaton()
}

func (r *Recorder) passBaton() {
	r.baton.Lock()
	defer r.baton.Unlock()
}

// Still makes the latest event the one that is shown in print, unless one is already
// chosen.
func (r *Recorder) Still() {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.replay.Still == 0 {
		r.replay.Still = max(len(r.replay.Events)-1, 0)
	}
}

// Milliseconds writes d to a tenth of a millisecond, as in "12.8 ms".
func Milliseconds(d time.Duration) string {
	return strconv.FormatFloat(float64(d/(100*time.Microsecond))/10, 'f', -1, 64) + " ms"
}

// List writes some names as code, as in "`a`, `b` and `c`".
func List(names []string) string {
	text := "`" + strings.Join(names, "`, `") + "`"
	if i := strings.LastIndex(text, "`, `"); i >= 0 {
		text = text[:i] + "` and `" + text[i+len("`, `"):]
	}
	return text
}
