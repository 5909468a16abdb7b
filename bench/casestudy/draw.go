package main

import (
	"fmt"
	"slices"
	"strings"
)

var conditions = []struct {
	name       string
	background bool
}{{"No background jobs", false}, {"With background jobs", true}}

const (
	begin = "<!-- bench/casestudy writes from here -->\n"
	end   = "<!-- to here -->\n"
)

// fill puts the tables, and how they were got, between the page's markers.
func (s study) fill(page string) (string, error) {
	before, rest, _ := strings.Cut(page, begin)
	_, after, found := strings.Cut(rest, end)
	if !found {
		return "", fmt.Errorf("%s needs the lines %q and %q", pageFile, begin, end)
	}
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
				median := number(v.median)
				if i == m.winner(all) {
					median = "**" + median + "**"
				}
				fmt.Fprintf(&out, " %s<br><sup>%s–\u2060%s</sup> |", median, number(v.low), number(v.high)) // U+2060 keeps a range on one line
			}
			out.WriteString("\n")
		}
		out.WriteString("\n")
	}
	return before + begin + out.String() + end + after, nil
}

// plot draws a panel of bars for each metric, with the conditions side by side on one scale.
func (s study) plot(title string, metrics ...metric) string {
	const top, panel, row, left, column, longest = 34, 112, 24, 48, 218, 158.0
	var out strings.Builder
	line := func(format string, args ...any) { fmt.Fprintf(&out, "  "+format+"\n", args...) }
	fmt.Fprintf(&out, `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 480 %d">`+"\n", top+panel*len(metrics)-8)
	line("<title>%s A bar is the median, and its whisker runs from the least trial to the greatest. Green marks a layout that won every time.</title>", title)
	line("<desc>Bar charts for five, three and one runtimes, with and without background jobs. The tables below give the same figures.</desc>")
	for x, c := range conditions {
		line(`<text class="small note" x="%d" y="12">%s</text>`, left+x*column, c.name)
	}
	for n, m := range metrics {
		y := top + n*panel
		line(`<path class="dim" d="M2 %dH478"/>`, y-6)
		line(`<text class="bold" x="2" y="%d">%s</text>`, y+11, m.name)
		var most float64
		for _, v := range slices.Concat(s.spreads(m, false), s.spreads(m, true)) {
			most = max(most, v.high)
		}
		for i, name := range layouts {
			line(`<text class="small end" x="%d" y="%d">%s</text>`, left-8, y+38+i*row, name)
		}
		for col, c := range conditions {
			all, x := s.spreads(m, c.background), float64(left+col*column)
			if unmeasured(all) {
				line(`<text class="small note" x="%.0f" y="%d">none</text>`, x+8, y+38+row)
				all = nil
			}
			for i, v := range all {
				tone, middle := "blue", y+38+i*row
				if i == m.winner(all) {
					tone = "good"
				}
				low, high := x+longest*v.low/most, x+longest*v.high/most
				line(`<g class="%s"><rect class="box" x="%.0f" y="%d" width="%.1f" height="16"/>`, tone, x, middle-8, longest*v.median/most)
				line(`  <path d="M%.1f %dv6m0-3H%.1fm0-3v6"/>`, low, middle-3, high)
				line(`  <text class="small" x="%.1f" y="%d">%s</text></g>`, high+6, middle, number(v.median))
			}
			line(`<path d="M%.0f %dv%d"/>`, x, y+26, row*len(layouts))
		}
	}
	return out.String() + "</svg>\n"
}
