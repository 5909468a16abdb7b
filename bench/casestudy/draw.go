package main

import (
	"fmt"
	"slices"
	"strings"

	"github.com/edo/edo/bench/internal/report"
)

var conditions = []struct {
	name       string
	background bool
}{{"No background jobs", false}, {"With background jobs", true}}

// tables returns the tables of the page, and says how they were measured.
func (s study) tables() string {
	var out strings.Builder
	fmt.Fprintf(&out, "\nMeasured on %d CPUs of %s, with %s on %s, and %d workers in each runtime. ", s.CPUs, s.Processor, s.Go, s.System, s.Trials[0].Workers)
	fmt.Fprintf(&out, "The load average beforehand was %s. Each cell is the median of %d trials of %s, with the least and the greatest below it. ",
		s.LoadAverage, len(s.Trials)/len(layouts)/len(conditions), s.Length)
	out.WriteString("Bold marks a layout whose worst trial beat every trial of the others.\n\n")
	for _, c := range conditions {
		fmt.Fprintf(&out, "| %s | Five | Three | One |\n|---|--:|--:|--:|\n", c.name)
		for _, m := range []metric{queries, queryP99, heartbeatP99, crossWakes, switches, preemptions, steps} {
			all := s.spreads(m, c.background)
			if unmeasured(all) {
				continue
			}
			fmt.Fprintf(&out, "| %s |", m.name)
			for i, v := range all {
				median := number(v.Median)
				if i == m.winner(all) {
					median = "**" + median + "**"
				}
				fmt.Fprintf(&out, " %s<br><sup>%s–\u2060%s</sup> |", median, number(v.Low), number(v.High)) // U+2060 keeps a range on one line
			}
			out.WriteString("\n")
		}
		out.WriteString("\n")
	}
	return out.String()
}

// plot draws a panel of bars for each metric, with the conditions side by side on one scale.
func (s study) plot(title string, metrics ...metric) string {
	const top, panel, row, left, column, longest = 34, 112, 24, 48, 218, 158.0
	var out strings.Builder
	line := func(format string, args ...any) { fmt.Fprintf(&out, "  "+format+"\n", args...) }
	for x, c := range conditions {
		line(`<text class="small note" x="%d" y="12">%s</text>`, left+x*column, c.name)
	}
	for n, m := range metrics {
		y := top + n*panel
		line(`<path class="dim" d="M2 %dH478"/>`, y-6)
		line(`<text class="bold" x="2" y="%d">%s</text>`, y+11, m.name)
		var most float64
		for _, v := range slices.Concat(s.spreads(m, false), s.spreads(m, true)) {
			most = max(most, v.High)
		}
		for i, name := range layouts {
			line(`<text class="small end" x="%d" y="%d">%s</text>`, left-8, y+38+i*row, name)
		}
		for col, c := range conditions {
			all, x := s.spreads(m, c.background), left+col*column
			if unmeasured(all) {
				line(`<text class="small note" x="%d" y="%d">none</text>`, x+8, y+38+row)
				all = nil
			}
			for i, v := range all {
				tone := "blue"
				if i == m.winner(all) {
					tone = "good"
				}
				out.WriteString(report.Bar{
					Spread: v, Value: number(v.Median), Class: tone,
					X: x, Y: y + 38 + i*row, Height: 16, Scale: longest / most,
				}.SVG())
			}
			line(`<path d="M%d %dv%d"/>`, x, y+26, row*len(layouts))
		}
	}
	return report.Chart(480, top+panel*len(metrics)-8,
		title+" A bar is the median, and its whisker runs from the least trial to the greatest. Green marks a layout that won every time.",
		"Bar charts for five, three and one runtimes, with and without background jobs. The tables below give the same figures.",
		out.String())
}
