// Bench measures final/ beside goroutines, Tokio and Redis. docs/benchmarks.md has
// the method and the figures.
//
//	go run ./bench [flags] [SUITE...]
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"os/signal"
	"regexp"
	"slices"
	"syscall"
)

const usage = `Usage: go run ./bench [flags] [SUITE...]

Suites: core (the default), network, kv, fairness, growth, or all.

`

type options struct {
	suites                       []suite
	runs                         int
	json, quick, publish, redraw bool
}

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	err := run(ctx, os.Args[1:], os.Stdout, os.Stderr)
	stop()
	if err != nil && !errors.Is(err, flag.ErrHelp) {
		fmt.Fprintln(os.Stderr, "bench:", err)
		os.Exit(1)
	}
}

func run(ctx context.Context, args []string, out, progress io.Writer) error {
	opts, err := parse(args, progress)
	if err != nil {
		return err
	}
	b, err := newBench(ctx, opts, progress)
	if err != nil {
		return err
	}
	defer b.close()

	if opts.redraw {
		for _, s := range opts.suites {
			err = errors.Join(err, redraw(b.root, s.name, s.sides))
		}
		return err
	}
	var tables []table
	for _, s := range opts.suites {
		t, err := b.measure(ctx, s)
		if err != nil {
			return err
		}
		if len(t.lines) == 0 {
			continue
		}
		tables = append(tables, t)
		if !opts.json {
			fmt.Fprintf(out, "\n## %s\n\n%s", s.name, t.markdown())
		}
		if opts.publish {
			if err := publish(b.root, t); err != nil {
				return err
			}
		}
	}
	if opts.json {
		return writeJSON(out, tables)
	}
	return nil
}

func parse(args []string, help io.Writer) (opts options, err error) {
	flags := flag.NewFlagSet("bench", flag.ContinueOnError)
	flags.SetOutput(io.Discard) // the caller prints the error
	flags.IntVar(&opts.runs, "runs", 5, "how many times to run each side of each row")
	flags.BoolVar(&opts.json, "json", false, "print the medians as JSON")
	flags.BoolVar(&opts.quick, "quick", false, "do a hundredth of the work, to check that it all runs")
	flags.BoolVar(&opts.publish, "publish", false, "write the tables in docs/benchmarks.md, and the book's charts")
	flags.BoolVar(&opts.redraw, "redraw", false, "measure nothing, and make the charts from the tables in docs/benchmarks.md")
	only := flags.String("only", "", "run only the rows whose names match `REGEXP`")

	var names []string
	for ; ; args = flags.Args()[1:] { // flags may follow a suite
		if err := flags.Parse(args); err != nil {
			fmt.Fprint(help, usage)
			flags.SetOutput(help)
			flags.PrintDefaults()
			return opts, err
		}
		if flags.NArg() == 0 {
			break
		}
		names = append(names, flags.Arg(0))
	}
	switch {
	case opts.runs < 1:
		return opts, fmt.Errorf("--runs is %d, but must be at least 1", opts.runs)
	case opts.publish && opts.redraw:
		return opts, errors.New("--redraw measures nothing, so it cannot go with --publish")
	case opts.publish && (opts.quick || *only != ""):
		return opts, errors.New("--publish takes whole suites, so it cannot go with --quick or --only")
	}
	pattern, err := regexp.Compile(*only)
	if err != nil {
		return opts, fmt.Errorf("--only: %w", err)
	}
	opts.suites, err = choose(names, pattern)
	return opts, err
}

func choose(names []string, only *regexp.Regexp) (chosen []suite, err error) {
	if len(names) == 0 {
		names = []string{"core"}
	}
	for _, name := range names {
		if name != "all" && !slices.ContainsFunc(suites(), func(s suite) bool { return s.name == name }) {
			return nil, fmt.Errorf("there is no suite %q: choose core, network, kv, fairness, growth or all", name)
		}
	}
	for _, s := range suites() {
		s.rows = slices.DeleteFunc(s.rows, func(r row) bool { return !only.MatchString(r.name) })
		if len(s.rows) > 0 && (slices.Contains(names, s.name) || slices.Contains(names, "all")) {
			chosen = append(chosen, s)
		}
	}
	if len(chosen) == 0 {
		return nil, fmt.Errorf("--only %q matches no row of %v", only, names)
	}
	return chosen, nil
}
