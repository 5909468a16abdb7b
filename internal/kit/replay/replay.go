// Package replay is what the book's viewer shows: a board of places, and a list
// of events, each with a sentence and the places that it changed.
//
// Its JSON passes only between the parts of one edition of the book, and may change.
package replay

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
)

// FileEnv names the variable that tells a demo where to write its replay.
const FileEnv = "EDO_REPLAY"

// A Replay is one recorded run. In its title and sentences, backquotes mark code.
type Replay struct {
	Name   string  `json:"name"`
	Title  string  `json:"title"`
	Still  int     `json:"still"` // the event that is shown where there is no animation
	Board  []Panel `json:"board"`
	Events []Event `json:"events,omitempty"`

	Excerpt *Excerpt `json:"excerpt,omitempty"` // nil for a scene
}

// A Panel is a titled group of places. Two share a row, unless one is wide.
type Panel struct {
	Title  string  `json:"title"`
	Wide   bool    `json:"wide,omitempty"`
	Places []Place `json:"places"`
}

// A Place is somewhere that things can be, such as a queue.
type Place struct {
	ID    string `json:"id"`
	Label string `json:"label,omitempty"`
	Shape Shape  `json:"shape,omitempty"`
}

// A Shape is how a place lays out its chips. The zero Shape is a row.
type Shape string

// The shapes.
const (
	Tree    Shape = "tree"    // each chip above its children
	Listing Shape = "listing" // each chip a line of code
)

// An Event is one thing that happened.
type Event struct {
	Clock   string           `json:"clock,omitempty"`
	Who     string           `json:"who,omitempty"`
	Text    string           `json:"text"`
	Fault   string           `json:"fault,omitempty"`   // what is wrong here, if the run breaks a rule
	Detail  string           `json:"detail,omitempty"`  // lines of plain text that go with the fault
	Changes map[string]State `json:"changes,omitempty"` // by place; each starts empty

	// Only in an excerpt.
	Number int      `json:"number,omitempty"` // in the file, from 1
	About  []string `json:"about,omitempty"`  // the keys of the chips that the sentence names, or else a place's ID
}

// A State is all that is in one place.
type State struct {
	Cells string `json:"cells,omitempty"` // a strip, with one of the Cell bytes for each cell
	Chips []Chip `json:"chips,omitempty"`
	Note  string `json:"note,omitempty"`
}

// The cells of a strip.
const (
	CellEmpty = '.'
	CellFull  = '#'
	CellHot   = '!'
)

// A Chip is one thing in a place.
type Chip struct {
	Key      string `json:"key,omitempty"`  // the viewer slides a chip to the next place that has its key
	From     string `json:"from,omitempty"` // the key of the chip that a new one comes out of
	Text     string `json:"text"`
	Tag      string `json:"tag,omitempty"` // follows Text, and is never shortened
	Note     string `json:"note,omitempty"`
	Tone     Tone   `json:"tone,omitempty"`
	Children []Chip `json:"children,omitempty"`
}

// A Tone is a chip's colour. The zero Tone is plain.
type Tone string

// The tones.
const (
	Blue  Tone = "blue"  // waiting its turn
	Hot   Tone = "hot"   // at work
	Good  Tone = "good"  // finished
	Dim   Tone = "dim"   // not there yet
	Waker Tone = "waker" // a waker, not the task itself
	Gap   Tone = "gap"   // stands for chips that are left out
)

// At returns what is in each place after the event with index i.
func (r *Replay) At(i int) map[string]State {
	states := map[string]State{}
	for _, event := range r.Events[:i+1] {
		for id, state := range event.Changes {
			states[id] = state
		}
	}
	return states
}

// FirstFault returns the index of the first event that breaks a rule, or -1.
func (r *Replay) FirstFault() int {
	return slices.IndexFunc(r.Events, func(e Event) bool { return e.Fault != "" })
}

// JSON returns r with an event on each line, so that a change reads well in a diff.
func (r *Replay) JSON() []byte {
	head := *r
	head.Events = nil
	text, _ := json.Marshal(head) // these types always marshal
	text = append(bytes.TrimSuffix(text, []byte("}")), `,"events":[`...)
	for i, event := range r.Events {
		if i > 0 {
			text = append(text, ',')
		}
		line, _ := json.Marshal(event)
		text = append(append(text, '\n'), line...)
	}
	return append(text, "\n]}\n"...)
}

// Parse reads what JSON wrote.
func Parse(text []byte) (*Replay, error) {
	r := new(Replay)
	if err := json.Unmarshal(text, r); err != nil {
		return nil, fmt.Errorf("it is not a replay: %w", err)
	}
	if len(r.Events) == 0 {
		return nil, errors.New("the replay has no events")
	}
	if r.Still < 0 || r.Still >= len(r.Events) {
		return nil, fmt.Errorf("the still picture is of event %d, and there are %d", r.Still+1, len(r.Events))
	}
	var ids []string
	for _, panel := range r.Board {
		for _, place := range panel.Places {
			if slices.Contains(ids, place.ID) {
				return nil, fmt.Errorf("the board has two places called %q", place.ID)
			}
			ids = append(ids, place.ID)
		}
	}
	for i, event := range r.Events {
		for id := range event.Changes {
			if !slices.Contains(ids, id) {
				return nil, fmt.Errorf("event %d changes the place %q, which is not on the board", i+1, id)
			}
		}
	}
	return r, nil
}
