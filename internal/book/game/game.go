// Package game is the stored form of a "Be the scheduler" game: every state that
// some threads can reach, in a faulty version of their code and in the right one.
// internal/author/games writes it, and the site shows it.
package game

import (
	"encoding/json"
	"fmt"
	"io/fs"
	"strings"
)

// A Game is one race.
type Game struct {
	Title  string  `json:"title"`
	Goal   string  `json:"goal"`
	Faulty Version `json:"faulty"`
	Right  Version `json:"right"`
}

// A Version is the threads' code, and the graph of what it can do.
type Version struct {
	Name      string   `json:"name"`
	Threads   []Thread `json:"threads"`
	Schedules int      `json:"schedules"` // paths from the start to an end
	Breaks    int      `json:"breaks"`    // how many of those end broken
	Show      []int    `json:"show"`      // who moves, in turn, for "Show me"
	Start     int      `json:"start"`
	States    []State  `json:"states"`
}

// A Thread is something that the reader can move.
type Thread struct {
	Name   string   `json:"name"`
	Role   string   `json:"role"`
	Source []string `json:"source"` // by line
}

// A State is a moment between two moves. At and Moves are by thread.
type State struct {
	View
	At    [][]int `json:"at"`    // its next line of Source, and then the calls that led there
	Moves []*Move `json:"moves"` // nil if it cannot move
}

// A View is what the threads share and, once the game is over, how it ended.
type View struct {
	Rows    [][]Cell `json:"rows"`
	Verdict string   `json:"verdict,omitempty"`
	Broken  bool     `json:"broken,omitempty"`
}

// A Cell is one shared value.
type Cell struct {
	Name  string `json:"name"`
	Value string `json:"value"`
	Tone  string `json:"tone,omitempty"` // blue, hot or good, as in a figure
}

// A Move leads to another state.
type Move struct {
	To   int    `json:"to"`
	Text string `json:"text"`
}

// File returns where the named game of the page in dir is stored.
func File(dir, name string) string { return dir + "/figures/" + name + ".json" }

// Read reads the named game of the page in dir.
func Read(root fs.FS, dir, name string) (g Game, err error) {
	data, err := fs.ReadFile(root, File(dir, name))
	if err == nil {
		err = json.Unmarshal(data, &g)
	}
	if err != nil {
		return g, fmt.Errorf("game %s: %w; go run ./internal/author/games writes it", name, err)
	}
	return g, nil
}

// A Turn is a move in words.
type Turn struct{ Thread, Code, Text string }

// Story plays v.Show, and returns its turns and the state that they end in.
func (v Version) Story() (turns []Turn, end State) {
	end = v.States[v.Start]
	for _, i := range v.Show {
		thread, move := v.Threads[i], end.Moves[i]
		turns = append(turns, Turn{thread.Name, strings.TrimSpace(thread.Source[end.At[i][0]]), move.Text})
		end = v.States[move.To]
	}
	return turns, end
}
