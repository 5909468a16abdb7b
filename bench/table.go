package main

import (
	"encoding/json"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/edo/edo/bench/internal/report"
)

// A table is what a suite measured.
type table struct {
	suite, conditions string
	sides             []side
	lines             []line
}

type line struct {
	name, unit string
	samples    map[side]samples // none for a side that did not run
}

// Samples are one figure from each run.
type samples []float64

func (s samples) spread() report.Spread { return report.MiddleHalf(s) }

func (s samples) median() float64 { return s.spread().Median }

func (s samples) String() string {
	if len(s) == 0 {
		return "-"
	}
	spread := s.spread()
	return fmt.Sprintf("%s (%s–%s)", figure(spread.Median), figure(spread.Low), figure(spread.High))
}

func figure(v float64) string {
	if v < 9.995 && v != 0 {
		return strconv.FormatFloat(v, 'f', 2, 64)
	}
	return strconv.FormatFloat(v, 'f', 0, 64)
}

// ratio compares medians. If the spreads overlap, the runs do not tell the two apart.
func ratio(ours, theirs samples) string {
	if len(ours) == 0 || len(theirs) == 0 || theirs.median() <= 0 {
		return "-"
	}
	text := fmt.Sprintf("%.2f", ours.median()/theirs.median())
	if !ours.spread().Below(theirs.spread()) && !theirs.spread().Below(ours.spread()) {
		text += " tie"
	}
	return text
}

func (l line) bestPeer() (best samples) {
	for s, theirs := range l.samples {
		if s.isPeer() && (best == nil || theirs.median() < best.median()) {
			best = theirs
		}
	}
	return best
}

// A comparison is a column of ratios. A table has those whose sides it has.
type comparison struct {
	title        string
	ours, theirs side // the zero side stands for each line's best peer
}

func (t table) comparisons() []comparison {
	return slices.DeleteFunc([]comparison{
		{"Compiled ÷ best peer", compiled, side{}},
		{"Coroutines ÷ goroutines", coroutines, goroutines},
		{"Coroutines ÷ Redis", coroutines, redis},
	}, func(c comparison) bool {
		return !slices.Contains(t.sides, c.ours) || c.theirs != side{} && !slices.Contains(t.sides, c.theirs)
	})
}

func (c comparison) of(l line) string {
	if c.theirs == (side{}) {
		return ratio(l.samples[c.ours], l.bestPeer())
	}
	return ratio(l.samples[c.ours], l.samples[c.theirs])
}

func (t table) markdown() string {
	heading := []string{"Row", "Unit"}
	for _, s := range t.sides {
		heading = append(heading, s.title)
	}
	for _, c := range t.comparisons() {
		heading = append(heading, c.title)
	}
	grid := [][]string{heading, make([]string, len(heading))}
	for _, l := range t.lines {
		cells := []string{l.name, l.unit}
		for _, s := range t.sides {
			cells = append(cells, l.samples[s].String())
		}
		for _, c := range t.comparisons() {
			cells = append(cells, c.of(l))
		}
		grid = append(grid, cells)
	}

	for column := range heading {
		width := 0
		for _, cells := range grid {
			width = max(width, utf8.RuneCountInString(cells[column]))
		}
		grid[1][column] = strings.Repeat("-", width)
		for _, cells := range grid {
			cells[column] = fmt.Sprintf("%-*s", width, cells[column])
		}
	}
	var text strings.Builder
	for _, cells := range grid {
		fmt.Fprintf(&text, "| %s |\n", strings.Join(cells, " | "))
	}
	return text.String() + "\n" + t.conditions + "\n"
}

// A jsonRow has null for a runtime that did not run: zero would read as the best.
type jsonRow struct {
	Name       string   `json:"name"`
	Compiled   *float64 `json:"edo"`
	Coroutines *float64 `json:"edo_coroutine"`
	Goroutines *float64 `json:"goroutines"`
	Tokio      *float64 `json:"tokio"`
	Gnet       *float64 `json:"gnet,omitempty"`
	Epoll      *float64 `json:"epoll,omitempty"`
	Redis      *float64 `json:"redis,omitempty"`
}

func writeJSON(out io.Writer, tables []table) error {
	rows := []jsonRow{}
	for _, t := range tables {
		for _, l := range t.lines {
			median := func(s side) *float64 {
				if len(l.samples[s]) == 0 {
					return nil
				}
				return new(l.samples[s].median())
			}
			rows = append(rows, jsonRow{l.name,
				median(compiled), median(coroutines), median(goroutines), median(tokio), median(gnet), median(epoll), median(redis)})
		}
	}
	return json.NewEncoder(out).Encode(map[string][]jsonRow{"rows": rows})
}
