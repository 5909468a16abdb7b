package main

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/edo/edo/bench/internal/report"
)

// A suite's table in the manual is the one source of its figures. The book's
// charts and the README's ratios are made from that text.
func manualSection(suite string) report.Section {
	return report.Section{File: "docs/benchmarks.md", Name: suite}
}

var readmeSection = report.Section{File: "README.md", Name: "speed"}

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

// derive returns the files that are made from a suite's table in the manual.
func derive(root, suite string, sides []side) (report.Files, error) {
	markdown, err := manualSection(suite).Read(root)
	if err != nil {
		return nil, err
	}
	files := report.Files{"site/pages/figures/bench-" + suite + ".svg": readTable(suite, sides, markdown).chart()}
	if suite == "core" {
		files[readmeSection.File], err = readmeSection.With(root, headline(sides, markdown))
	}
	return files, err
}

// machineAndTokio matches the conditions under a table, or else nothing at its end.
var machineAndTokio = regexp.MustCompile(`(\d+ cores of .*), Linux .*tokio v(\d+\.\d+)|$`)

// headline makes the README's table. It copies the manual's ratios, because
// dividing the rounded medians could give other digits.
func headline(sides []side, markdown string) string {
	found := machineAndTokio.FindStringSubmatch(markdown)
	var text strings.Builder
	fmt.Fprintf(&text, "What `final/` costs beside its peers, on %s. Lower is better.\n\n", found[1])
	fmt.Fprintf(&text, "| Work | Without the compiler ÷ goroutines | Compiled ÷ the better of Tokio %s and goroutines |\n|---|---|---|\n", found[2])
	for _, cells := range rowsOf(markdown, sides) {
		ratios := cells[2+len(sides):]
		row := fmt.Sprintf("| %s | %s | %s |\n", cmp.Or(readmeNames[cells[0]], cells[0]), ratios[1], ratios[0])
		text.WriteString(strings.ReplaceAll(row, " tie ", ", a tie "))
	}
	return text.String()
}

// readmeNames are for the rows whose own names say too little without the manual.
var readmeNames = map[string]string{
	"finished": "a call that finishes in time",
	"expired":  "a call that times out",
	"sleepers": "a sleeping task's memory",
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
