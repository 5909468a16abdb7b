package console

import (
	"context"
	"fmt"
	"io"
	"slices"
	"strings"
)

// Print writes one snapshot of the program at path, as plain text.
func Print(ctx context.Context, out io.Writer, path, sort string) error {
	q := query{Sort: sort}
	r, err := fetch(ctx, path, q)
	if err != nil {
		return err
	}
	summaries, workers := r.workerLines()
	blank := []string{""}
	lines := slices.Concat(summaries, blank, workers, blank, r.taskLines(q, 60))
	if more := r.AllTasks - len(r.Tasks); more > 0 {
		lines = append(lines, fmt.Sprint("tasks that are not shown: ", more))
	}
	if warnings := r.warningLines(len(r.Warned)); warnings != nil {
		lines = slices.Concat(lines, blank, warnings)
	}
	_, err = fmt.Fprintln(out, strings.Join(lines, "\n"))
	return err
}

// PrintDump writes where each task of the program at path is waiting.
func PrintDump(ctx context.Context, out io.Writer, path string) error {
	r, err := fetch(ctx, path, query{Dump: true})
	if err != nil {
		return err
	}
	lines, err := r.dumpLines()
	if err == nil {
		_, err = fmt.Fprintln(out, strings.Join(lines, "\n"))
	}
	return err
}
