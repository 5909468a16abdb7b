package main

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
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

// A runner is a side, and the program that stands for it in one suite.
type runner struct {
	side
	program
}

// prepare builds the sides of a suite, and returns those that can run.
func (b *bench) prepare(ctx context.Context, of suite) (ready []runner, err error) {
	if _, err := exec.LookPath(of.client); of.client != "" && err != nil {
		return nil, b.skip(ctx, of.name, fmt.Errorf("it needs %s", of.client))
	}
	for _, s := range of.sides {
		source := s
		source.dir = cmp.Or(of.dirs[s], s.dir)
		p, tried := b.programs[source]
		if !tried {
			fmt.Fprintf(b.progress, "preparing %s\n", s.title)
			if p, err = source.build(ctx, b.root, b.temp, b.progress); err != nil {
				if !s.isOutside() {
					return nil, fmt.Errorf("building %s: %w", s.title, err)
				}
				if err := b.skip(ctx, s.title, err); err != nil {
					return nil, err
				}
				p = program{}
			}
			b.programs[source] = p
		}
		if p.path != "" {
			ready = append(ready, runner{s, p})
		}
	}
	return ready, nil
}

// skip notes that something is left out. It fails if the run cannot go on without it.
func (b *bench) skip(ctx context.Context, what string, why error) error {
	if b.publish || ctx.Err() != nil {
		return fmt.Errorf("preparing %s: %w", what, why)
	}
	fmt.Fprintf(b.progress, "note: %s is skipped: %v\n", what, why)
	return nil
}

// measure returns a table without lines if the suite is skipped.
func (b *bench) measure(ctx context.Context, s suite) (table, error) {
	runners, err := b.prepare(ctx, s)
	if len(runners) == 0 {
		return table{}, err
	}
	t := table{suite: s.name, sides: s.sides, conditions: b.conditions(runners)}
	fmt.Fprintf(b.progress, "%s: %s\n", s.name, setting(runners))
	for i, r := range s.rows {
		fmt.Fprintf(b.progress, "%s %d/%d: %s ", s.name, i+1, len(s.rows), r.name)
		lines, err := b.measureRow(ctx, r, runners)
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
func (b *bench) measureRow(ctx context.Context, r row, runners []runner) (lines []line, err error) {
	for _, m := range r.metrics {
		lines = append(lines, line{name: strings.TrimSuffix(r.name+", "+m.label, ", "), unit: m.unit, samples: map[side]samples{}})
	}
	for round := range b.runs {
		for i := range runners {
			next := runners[(round+i)%len(runners)]
			s := next.side
			if slices.Contains(r.without, s) {
				continue
			}
			result, err := b.once(ctx, next.program, r)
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

// once runs r's job in a fresh process, and checks that all of its work was done.
func (b *bench) once(ctx context.Context, p program, r row) (job.Result, error) {
	ctx, cancel := context.WithTimeout(ctx, 5*time.Minute)
	defer cancel()
	j := r.job
	if b.quick {
		j = shrunk(j)
	}
	result, err := r.run(ctx, p, j)
	if want := j.Tasks * j.Times; err == nil && result["done"] != float64(want) {
		err = fmt.Errorf("it did %.0f operations, and not %d", result["done"], want)
	}
	return result, err
}

// runJob is for a program that measures itself.
func runJob(ctx context.Context, p program, j job.Job) (result job.Result, err error) {
	out, err := p.command(ctx, j.Args()).Output()
	if err == nil {
		err = json.Unmarshal(out, &result)
	}
	return result, err
}

func (b *bench) conditions(runners []runner) string {
	facts := setting(runners)
	if b.quick {
		facts += ", with --quick, so the figures mean nothing"
	}
	return fmt.Sprintf("Medians of %d runs, with the middle half in brackets: %s.", b.runs, facts)
}

// setting names the machine, and the version of each program.
func setting(runners []runner) string {
	kernel, _ := os.ReadFile("/proc/sys/kernel/osrelease")
	facts := []string{fmt.Sprintf("%d cores of %s", runtime.NumCPU(), report.Processor()), "Linux " + regexp.MustCompile(`^[\d.]*`).FindString(string(kernel))}
	for _, r := range runners {
		if !slices.Contains(facts, r.version) {
			facts = append(facts, r.version)
		}
	}
	return strings.Join(facts, ", ")
}
