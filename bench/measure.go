package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"time"

	"github.com/edo/edo/bench/internal/job"
	"github.com/edo/edo/bench/internal/report"
)

// A bench holds the programs, each built when it is first needed.
type bench struct {
	options
	root, temp string
	progress   io.Writer
	programs   map[side]program // the zero program is one that is skipped
}

func newBench(ctx context.Context, opts options, progress io.Writer) (*bench, error) {
	if runtime.GOOS != "linux" {
		return nil, errors.New("the benchmark needs Linux")
	}
	root, err := output(ctx, "", "go", "list", "-m", "-f", "{{.Dir}}", "github.com/edo/edo")
	if err != nil {
		return nil, fmt.Errorf("run this in a clone of Edo: %w", err)
	}
	temp, err := os.MkdirTemp("", "edo-bench")
	return &bench{opts, root, temp, progress, map[side]program{}}, err
}

func (b *bench) close() { os.RemoveAll(b.temp) }

// prepare builds the sides, and returns those that can run.
func (b *bench) prepare(ctx context.Context, sides []side) (ready []side, err error) {
	for _, s := range sides {
		p, tried := b.programs[s]
		if !tried {
			fmt.Fprintf(b.progress, "building %s\n", s.title)
			if p, err = s.build(ctx, b.root, b.temp); err != nil {
				if !s.isOutside() || b.publish || ctx.Err() != nil {
					return nil, fmt.Errorf("building %s: %w", s.title, err)
				}
				fmt.Fprintf(b.progress, "note: %s is skipped: %v\n", s.title, err)
				p = program{}
			}
			b.programs[s] = p
		}
		if p.path != "" {
			ready = append(ready, s)
		}
	}
	return ready, nil
}

func (b *bench) measure(ctx context.Context, s suite) (table, error) {
	sides, err := b.prepare(ctx, s.sides)
	if err != nil {
		return table{}, err
	}
	t := table{suite: s.name, sides: s.sides, conditions: b.conditions(sides)}
	for i, r := range s.rows {
		fmt.Fprintf(b.progress, "%s %d/%d: %s ", s.name, i+1, len(s.rows), r.name)
		lines, err := b.measureRow(ctx, r, sides)
		fmt.Fprintln(b.progress)
		if err != nil {
			return table{}, err
		}
		t.lines = append(t.lines, lines...)
	}
	return t, nil
}

// measureRow has the sides take turns, and a different one go first each time, so
// that a time when the machine is slow affects them all.
func (b *bench) measureRow(ctx context.Context, r row, sides []side) (lines []line, err error) {
	for _, m := range r.metrics {
		lines = append(lines, line{name: strings.TrimSuffix(r.name+", "+m.label, ", "), unit: m.unit, samples: map[side]samples{}})
	}
	for round := range b.runs {
		for i := range sides {
			s := sides[(round+i)%len(sides)]
			if slices.Contains(r.without, s) {
				continue
			}
			result, err := b.once(ctx, b.programs[s], r.job)
			if err != nil {
				return nil, fmt.Errorf("%s on %s: %w", r.name, s.title, errors.Join(err, context.Cause(ctx)))
			}
			for k, m := range r.metrics {
				if value, ok := result[m.key]; ok {
					lines[k].samples[s] = append(lines[k].samples[s], value)
				}
			}
		}
		fmt.Fprint(b.progress, ".")
	}
	return lines, nil
}

// once runs j in a fresh process, and checks that all of its work was done.
func (b *bench) once(ctx context.Context, p program, j job.Job) (result job.Result, err error) {
	ctx, cancel := context.WithTimeout(ctx, 5*time.Minute)
	defer cancel()
	if b.quick {
		j = shrunk(j)
	}
	if j.Workload == "echo" {
		result, err = measureEcho(ctx, p, j)
	} else if out, failed := p.command(ctx, j.Args()).Output(); failed != nil {
		err = failed
	} else {
		err = json.Unmarshal(out, &result)
	}
	if want := j.Tasks * j.Times; err == nil && result["done"] != float64(want) {
		err = fmt.Errorf("it did %.0f operations, and not %d", result["done"], want)
	}
	return result, err
}

func (b *bench) conditions(sides []side) string {
	kernel, _ := os.ReadFile("/proc/sys/kernel/osrelease")
	facts := []string{fmt.Sprintf("%d cores of %s", runtime.NumCPU(), report.Processor()), "Linux " + regexp.MustCompile(`^[\d.]*`).FindString(string(kernel))}
	for _, s := range sides {
		if version := b.programs[s].version; !slices.Contains(facts, version) {
			facts = append(facts, version)
		}
	}
	if b.quick {
		facts = append(facts, "with --quick, so the figures mean nothing")
	}
	return fmt.Sprintf("Medians of %d runs, with the middle half in brackets: %s.", b.runs, strings.Join(facts, ", "))
}
