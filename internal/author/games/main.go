// Games writes the graphs of the book's "Be the scheduler" games. Run it at the
// root of a checkout, after a change to the code that a game shows.
//
//	go run ./internal/author/games
package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"log"
	"os"
	"slices"

	"github.com/edo/edo/internal/book/game"
)

// A plan describes a game. Its scene is testdata/NAME.go, which is compiled with
// the chapter's own files.
type plan struct {
	name, chapter string
	title, goal   string
	wrong         string // the answer that makes the faulty version
	faulty, right string // what the versions are called
	threads       []cast // in the scene's order
}

// A cast is a thread, and the functions that it is seen to run.
type cast struct {
	name, role string
	funcs      []string
}

var plans = []plan{{
	name: "lost-wake", chapter: "chapters/03-waker",
	title: "Lose a wake",
	goal:  "A task polls a oneshot while another thread sends to it. Move the threads in an order that leaves the task idle for ever, with its value sent.",
	wrong: "check-then-register", faulty: "Check, then register", right: "Register, then check",
	threads: []cast{
		{"executor", "runs the task once", []string{"Task.Run", "Oneshot.Poll"}},
		{"sender", "sends 7", []string{"Oneshot.Send", "Task.WakeFrom"}},
	},
}, {
	name: "steal-race", chapter: "chapters/06-workstealing",
	title: "Lose a task",
	goal:  "A thief steals from a full ring while its owner tries to push two more tasks. Move the threads in an order that destroys a task. Queued slots are blue, claimed ones are red, and heads is shown as (claimed,head).",
	wrong: "releases-before-copying", faulty: "Release, then copy", right: "Copy, then release",
	threads: []cast{
		{"thief", "steals half", []string{"ring.stealHalf", "ring.claimHalf"}},
		{"owner", "tries to push E, then F", []string{"ring.tryPush"}},
	},
}}

func main() {
	log.SetFlags(0)
	for _, p := range plans {
		g, err := p.build(".")
		if err != nil {
			log.Fatal(err)
		}
		file := game.File(p.chapter, p.name)
		if err := os.WriteFile(file, encode(g), 0o666); err != nil {
			log.Fatal(err)
		}
		for _, v := range []game.Version{g.Faulty, g.Right} {
			fmt.Printf("%s: %s: %d states; %d of %d schedules break it\n", file, v.Name, len(v.States), v.Breaks, v.Schedules)
		}
	}
}

func (p plan) build(root string) (game.Game, error) {
	g := game.Game{Title: p.title, Goal: p.goal}
	right, faulty, err := p.sources(root)
	if err != nil {
		return g, err
	}
	if g.Faulty, err = p.chart(root, p.faulty, faulty); err != nil {
		return g, err
	}
	if g.Right, err = p.chart(root, p.right, right); err != nil {
		return g, err
	}
	g.Faulty.Show = shortestBreak(g.Faulty)
	g.Right.Show = imitate(g.Right, g.Faulty.Show)
	return g, nil
}

// shortestBreak returns the fewest moves that break v, or nil if none do. Of those
// it takes the ones that switch threads least.
func shortestBreak(v game.Version) (best []int) {
	cost := func(moves []int) []int { return []int{len(moves), len(slices.Compact(slices.Clone(moves)))} }
	var walk func(at int, moves []int)
	walk = func(at int, moves []int) {
		if v.States[at].Broken && (best == nil || slices.Compare(cost(moves), cost(best)) < 0) {
			best = slices.Clone(moves)
		}
		for thread, move := range v.States[at].Moves {
			if move != nil {
				walk(move.To, append(moves, thread))
			}
		}
	}
	walk(v.Start, nil)
	return best
}

// imitate plays v to its end, in the given order as far as that can be done.
func imitate(v game.Version, order []int) (moves []int) {
	for state := v.States[v.Start]; state.Verdict == ""; {
		thread := slices.IndexFunc(state.Moves, func(m *game.Move) bool { return m != nil })
		if n := len(moves); n < len(order) && state.Moves[order[n]] != nil {
			thread = order[n]
		}
		moves, state = append(moves, thread), v.States[state.Moves[thread].To]
	}
	return moves
}

// encode gives each state a line, so that a diff can be read.
func encode(g game.Game) []byte {
	data, _ := json.Marshal(g) // strings and numbers cannot fail
	return append(bytes.ReplaceAll(data, []byte(`{"rows"`), []byte("\n"+`{"rows"`)), '\n')
}
