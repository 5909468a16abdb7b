package figure

import (
	_ "embed"
	"fmt"
	"slices"
	"strings"
)

// mapBody holds a group for each piece, whose class is the piece's name in braces.
//
//go:embed map.svg.part
var mapBody string

type piece struct {
	names   []string // what a directive may call it; the first is used in mapBody
	phrase  string
	chapter int
}

var pieces = []piece{
	{[]string{"future", "task"}, "the future", 1},
	{[]string{"executor"}, "the executor", 2},
	{[]string{"waker"}, "the waker", 3},
	{[]string{"reactor"}, "the reactor", 4},
	{[]string{"timer"}, "the timer", 5},
	{[]string{"workers", "stealing"}, "the other workers", 6},
	{[]string{"budget"}, "the budget", 7},
	{[]string{"blocking", "pool"}, "the blocking pool", 7},
}

const mapDescription = "The executor takes a task from its queue and polls the task's future, within a budget. " +
	"A future that must wait leaves a waker with the reactor, the timer or the blocking pool, which rely on the kernel. " +
	"When the wait is over they call the waker, which puts the task back in the queue. Other workers steal from that queue."

// Map draws the runtime with the named pieces lit. The pieces of later
// chapters are dimmed; chapter is 0 on a page that is not a lesson.
func Map(chapter int, lit []string) (Figure, error) {
	var known, states, phrases []string
	dimmed := false
	for _, p := range pieces {
		known = append(known, p.names...)
		state := "built"
		if slices.ContainsFunc(p.names, func(name string) bool { return slices.Contains(lit, name) }) {
			state, phrases = "lit", append(phrases, p.phrase)
		} else if chapter > 0 && p.chapter > chapter {
			state, dimmed = "unbuilt", true
		}
		states = append(states, "{"+p.names[0]+"}", "piece "+state)
	}
	for _, name := range lit {
		if !slices.Contains(known, name) {
			return Figure{}, fmt.Errorf("the map has no %q: use %s", name, strings.Join(known, ", "))
		}
	}
	caption := "The map of the runtime. Each number is the chapter that builds the piece."
	if last := len(phrases) - 1; last >= 0 {
		list := phrases[last]
		if last > 0 {
			list = strings.Join(phrases[:last], ", ") + " and " + list
		}
		caption = "You are here: " + list + "."
	}
	if dimmed {
		caption += " The faint pieces are still to come."
	}
	return newFigure(caption, mapDescription, 480, 474, strings.NewReplacer(states...).Replace(mapBody)), nil
}
