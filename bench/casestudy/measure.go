package main

import (
	"encoding/json"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"time"

	"github.com/edo/edo/bench/internal/report"
)

const (
	rounds = 5
	length = 1800 * time.Millisecond
)

var layouts = []string{"five", "three", "one"}

// A study is the stored result.
type study struct {
	Processor   string
	CPUs        int
	System      string
	Go          string
	LoadAverage string // over the minute before the study
	Length      string // of each trial
	Trials      []trial
}

// A trial is what the example printed, and whether it had background jobs.
type trial struct {
	Background bool
	Layout     string
	Workers    int

	Queries, QueryP99, HeartbeatP99, CrossWakes, Voluntary, Involuntary, Steps float64
}

// measure runs each trial in a new process. Every round has one of each kind, and
// starts at a different one, so that a time when the machine is slow affects them all.
func measure() (study, error) {
	s, err := describeMachine()
	if err != nil {
		return s, err
	}
	dir, err := os.MkdirTemp("", "edo-casestudy-")
	if err != nil {
		return s, err
	}
	defer os.RemoveAll(dir)
	program := filepath.Join(dir, "runtimes")
	if out, err := exec.Command("go", "build", "-o", program, "./examples/runtimes").CombinedOutput(); err != nil {
		return s, fmt.Errorf("%w\n%s", err, out)
	}
	kinds := 2 * len(layouts)
	for round := range rounds {
		log.Printf("round %d of %d", round+1, rounds)
		for i := range kinds {
			kind := (round + i) % kinds
			t := trial{Layout: layouts[kind/2], Background: kind%2 == 1}
			cmd := exec.Command(program, "-json", "-for", s.Length, "-layout", t.Layout, fmt.Sprint("-background=", t.Background))
			cmd.Stderr = os.Stderr
			out, err := cmd.Output()
			if err == nil {
				err = json.Unmarshal(out, &t)
			}
			if err != nil {
				return s, fmt.Errorf("layout %s: %w", t.Layout, err)
			}
			s.Trials = append(s.Trials, t)
		}
	}
	return s, nil
}

func describeMachine() (study, error) {
	load, err := os.ReadFile("/proc/loadavg")
	lastMinute, _, _ := strings.Cut(string(load), " ")
	return study{
		Processor:   report.Processor(),
		CPUs:        runtime.NumCPU(),
		System:      runtime.GOOS + "/" + runtime.GOARCH,
		Go:          runtime.Version(),
		LoadAverage: lastMinute,
		Length:      length.String(),
	}, err
}
