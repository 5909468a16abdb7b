// Package chart runs a scene under every schedule, on the explorer's scheduler,
// and builds the graph that a game is played on.
package chart

import (
	"encoding/json"
	"log"
	"os"
	"reflect"
	"slices"

	"github.com/edo/edo/internal/book/game"
	"github.com/edo/edo/internal/kit/explore/sched"
)

// A Scene is made again for each run.
type Scene struct {
	Threads []func()
	// Look is called at the start, and after each move. A verdict ends the game,
	// and there must be one when it is over: when every thread has returned.
	Look func(over bool) game.View
	// Idle describes a move under a lock that changes nothing in the view.
	Idle string
}

// A Stage is how a scene describes its moves.
type Stage struct{ run *sched.Run }

// Note adds a remark to the move that is being made.
func (s Stage) Note(text string) { s.run.Note(text) }

// Show makes moves print an atomic's values with format, which is never given nil.
func Show[T any](s Stage, atomic interface{ Load() T }, format func(T) string) {
	s.run.Story.SetFormat(reflect.ValueOf(atomic).UnsafePointer(), func(value any) string { return format(value.(T)) })
}

// A Listing says, for each line of a thread's Source, which file and line it is.
// A file is known by its base name.
type Listing []sched.Site

// Main is the whole of a scene's program. It reads a Listing for each thread from
// standard input, and writes the graph, as a Version, to standard output.
func Main(setUp func(Stage) Scene) {
	var listings []Listing
	if err := json.NewDecoder(os.Stdin).Decode(&listings); err != nil {
		log.Fatal(err)
	}
	c := charter{setUp: setUp, listings: listings, known: map[string]int{}}
	c.Start, _ = c.visit(nil)
	if err := json.NewEncoder(os.Stdout).Encode(c.Version); err != nil {
		log.Fatal(err)
	}
}

type charter struct {
	game.Version
	setUp    func(Stage) Scene
	listings []Listing
	pool     sched.Pool
	known    map[string]int // states, by their JSON
}

// visit charts all that can follow the moves. It returns the state that they lead
// to, and the words for the last of them.
//
// Two states are merged if they look the same and their moves lead to the same
// states. So merging loses nothing, even though a thread's variables are unseen.
func (c *charter) visit(moves []int) (id int, text string) {
	p := c.play(moves)
	state := game.State{View: p.view, At: p.at, Moves: make([]*game.Move, len(p.at))}
	for thread := range state.Moves {
		if state.Verdict == "" && p.ready.Has(thread+1) {
			to, text := c.visit(append(slices.Clip(moves), thread))
			state.Moves[thread] = &game.Move{To: to, Text: text}
		}
	}
	if state.Verdict != "" {
		c.Schedules++
	}
	if state.Broken {
		c.Breaks++
	}
	key, _ := json.Marshal(state) // strings and numbers cannot fail
	id, merged := c.known[string(key)]
	if !merged {
		id = len(c.States)
		c.known[string(key)], c.States = id, append(c.States, state)
	}
	return id, p.text
}
