package scene

import (
	"fmt"

	"github.com/edo/edo/internal/kit/replay"
)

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
