package main

import (
	"fmt"
	"html"
	"slices"
	"strings"

	"github.com/edo/edo/bench/internal/report"
)

var captions = map[string]string{
	"core":     "The cost of one operation, on two workers. Each panel has its own scale.",
	"network":  "An echo server at 100 and at 9,000 connections, by the request.",
	"kv":       "A Redis-protocol server under redis-benchmark, by the request. Panels side by side share a scale.",
	"fairness": "How long a task waits for what it is due. Panels side by side share a scale.",
	"growth":   "The cost of one operation, as the tasks or the workers grow in number. Panels side by side share a scale.",
}

// chart draws a panel of bars for each line, in two columns.
func (t table) chart() string {
	const panelWidth, labelWidth, longestBar, pitch = 244, 84, 96, 19
	panelHeight := 34 + pitch*len(t.sides)
	var svg, described strings.Builder
	lines := slices.Clone(t.lines)
	slices.SortStableFunc(lines, func(a, b line) int { // counts last, to keep the others in their pairs
		return strings.Count(a.unit, "request") - strings.Count(b.unit, "request")
	})
	for i, l := range lines {
		left, top := i%2*panelWidth, i/2*panelHeight
		fmt.Fprintf(&svg, "  <text class=\"small\" x=\"%d\" y=\"%d\"><tspan class=\"bold\">%s</tspan> <tspan class=\"note\">%s</tspan></text>\n",
			left+2, top+11, html.EscapeString(l.name), shortUnit(l.unit))
		fmt.Fprintf(&described, " %s, in %s:", l.name, l.unit)

		ran := slices.DeleteFunc(slices.Clone(t.sides), func(s side) bool { return len(l.samples[s]) == 0 })
		most := l.greatest()
		if beside := i ^ 1; t.suite != "core" && beside < len(lines) && lines[beside].unit == l.unit {
			most = max(most, lines[beside].greatest()) // the two are there to be compared
		}
		for k, s := range ran {
			class := "blue"
			if s == compiled || s == coroutines {
				class = "hot"
			}
			value := figure(l.samples[s].median())
			svg.WriteString(report.Bar{
				Spread: l.samples[s].spread(), Label: s.title, Value: value, Class: class,
				X: left + labelWidth, Y: top + 32 + k*pitch, Height: 13, Scale: longestBar / most,
			}.SVG())
			fmt.Fprintf(&described, " %s %s;", s.title, value)
		}
	}
	caption := captions[t.suite] + " Shorter is better. A bar is the median, and its whisker spans the middle half of the runs."
	return report.Chart(2*panelWidth, (len(t.lines)+1)/2*panelHeight, caption, "Bar charts."+described.String(), svg.String())
}

func (l line) greatest() float64 {
	most := 1e-9
	for _, s := range l.samples {
		most = max(most, slices.Max(s))
	}
	return most
}

// shortUnit leaves out what the caption says: "µs a second" is "µs/s", and a count has no unit.
func shortUnit(unit string) string {
	return strings.NewReplacer(" a second", "/s", "a request", "").Replace(unit)
}
