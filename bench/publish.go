package main

import (
	"fmt"
	"slices"
	"strings"

	"github.com/edo/edo/bench/internal/report"
)

// A suite's table in the manual is the one source of its figures. The book's
// charts are made from that text.
func manualSection(suite string) report.Section {
	return report.Section{File: "docs/benchmarks.md", Name: suite}
}

// publish puts t in the manual, and rewrites what is made from it.
func publish(root string, t table) error {
	section := manualSection(t.suite)
	manual, err := section.With(root, t.markdown())
	if err != nil {
		return err
	}
	if err := (report.Files{section.File: manual}).Write(root); err != nil {
		return err
	}
	return redraw(root, t.suite, t.sides)
}

func redraw(root, suite string, sides []side) error {
	files, err := derive(root, suite, sides)
	if err != nil {
		return err
	}
	return files.Write(root)
}

// derive returns the chart that is made from a suite's table in the manual.
func derive(root, suite string, sides []side) (report.Files, error) {
	markdown, err := manualSection(suite).Read(root)
	if err != nil {
		return nil, err
	}
	return report.Files{"site/pages/figures/bench-" + suite + ".svg": readTable(suite, sides, markdown).chart()}, nil
}

// rowsOf returns the cells of each row of a table, below its heading: a name, a
// unit, one for each side, and the ratios.
func rowsOf(markdown string, sides []side) (rows [][]string) {
	for text := range strings.Lines(markdown) {
		cells := strings.Split(strings.Trim(text, "|\n"), "|")
		for i := range cells {
			cells[i] = strings.TrimSpace(cells[i])
		}
		rows = append(rows, cells)
	}
	rows = slices.DeleteFunc(rows, func(cells []string) bool { return len(cells) < 3+len(sides) })
	return rows[min(2, len(rows)):]
}

// readTable undoes table.markdown. Three samples stand for each median and its spread.
func readTable(suite string, sides []side, markdown string) table {
	t := table{suite: suite, sides: sides}
	for _, cells := range rowsOf(markdown, sides) {
		l := line{cells[0], cells[1], map[side]samples{}}
		for i, s := range sides {
			var median, low, high float64
			if _, err := fmt.Sscanf(cells[2+i], "%f (%f–%f)", &median, &low, &high); err == nil {
				l.samples[s] = samples{low, median, high}
			}
		}
		t.lines = append(t.lines, l)
	}
	return t
}
