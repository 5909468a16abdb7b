package tracefile

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/edo/edo/internal/kit/replay"
	"github.com/edo/edo/internal/terminal"
)

const (
	maxName  = 32  // characters, on a chip or in a sentence
	maxFact  = 200 // characters, in a task's description
	maxFacts = 20  // attributes and spans in a description
	maxFound = 50  // tasks
)

// A task holds the traced program's own text, which must be tamed before it is shown.
type task struct {
	index, id, pid      int
	name, site          string
	attrs, spans        []string
	events, first, last int // how many events are about it, and the numbers of two
}

func (t *task) tag() string { return "#" + strconv.Itoa(t.id) }

// mention names a task in a sentence. The driver also finds events for goroutines.
func (t *task) mention() string {
	if t == nil {
		return "a waiter that is not a task of this trace"
	}
	return "`" + tame(t.name, maxName) + " " + t.tag() + "`"
}

// enter notes a span. One that a task enters for every request is kept once.
func (t *task) enter(span string) {
	if !slices.Contains(t.spans[:min(len(t.spans), maxFacts)], span) {
		t.spans = append(t.spans, span)
	}
}

// describe gives the task's attributes and spans, and where it was spawned. If it has
// too many to show, those that have one of the words come first.
func (t *task) describe(words []string) replay.Task {
	var wanted, others []string
	for _, fact := range slices.Concat(t.attrs, t.spans) {
		if slices.ContainsFunc(words, func(word string) bool { return has(fact, word) }) {
			wanted = append(wanted, fact)
		} else if len(others) < maxFacts {
			others = append(others, fact)
		}
	}
	all, facts := len(t.attrs)+len(t.spans), []string{}
	for _, fact := range append(wanted, others...)[:min(all, maxFacts)] {
		facts = append(facts, tame(fact, maxFact))
	}
	if all > maxFacts {
		facts = append(facts, fmt.Sprintf("and %d more", all-maxFacts))
	}
	if t.site != "" {
		facts = append(facts, "spawned at "+tame(t.site, maxFact))
	}
	return replay.Task{Key: strconv.Itoa(t.id), Name: tame(t.name, maxFact), Facts: facts, Events: t.events}
}

func has(text, word string) bool { return strings.Contains(strings.ToLower(text), word) }

// A finding is the first tasks that match a query, and how many do.
type finding struct {
	Tasks []replay.Task `json:"tasks"`
	Total int           `json:"total"`
}

// find looks for tasks that have every word in their name, tag, site, attributes or spans.
func (t *Trace) find(query string) finding {
	words, found := strings.Fields(strings.ToLower(query)), finding{Tasks: []replay.Task{}}
	for _, candidate := range t.tasks {
		if !slices.ContainsFunc(words, candidate.lacks) {
			if found.Total++; found.Total <= maxFound {
				found.Tasks = append(found.Tasks, candidate.describe(words))
			}
		}
	}
	return found
}

func (t *task) lacks(word string) bool {
	in := func(text string) bool { return has(text, word) }
	return !in(t.name) && !in(t.tag()) && !in(t.site) && !slices.ContainsFunc(t.attrs, in) && !slices.ContainsFunc(t.spans, in)
}

func pairs(attrs map[string]string) (pairs []string) {
	for _, key := range slices.Sorted(maps.Keys(attrs)) {
		pairs = append(pairs, key+"="+attrs[key])
	}
	return pairs
}

// spelled covers what terminal.Safe lets through: layout, and our own mark for code.
var spelled = strings.NewReplacer("\n", `\n`, "\t", `\t`, "`", `\x60`)

// tame shortens the traced program's own text, and escapes anything in it that would
// change how the words around it are shown.
func tame(text string, most int) string {
	if short := fmt.Sprintf("%.*s", most, text); short != text {
		text = short + "…"
	}
	return cmp.Or(spelled.Replace(string(terminal.Safe(text))), "?")
}
