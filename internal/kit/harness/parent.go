package harness

import (
	"bufio"
	"encoding/json"
	"flag"
	"fmt"
	"io"
	"os"
	"os/exec"
	"regexp"
	"runtime"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/edo/edo/internal/kit/inherit"
)

// A result is all that a child left behind.
type result struct {
	state   *os.ProcessState
	log     capped // from package testing
	crash   string // from the runtime or the race detector
	meaning string
	growth  string
	alarm   *alarm
	stop    stop
}

// A stop is the parent's reason for ending the child.
type stop int

const (
	notStopped stop = iota
	frozen          // even the watchdog stopped
	tooBig
)

func (r *result) hung() bool { return r.alarm != nil || r.stop != notStopped }

// A pulse is what the parent hears while the child runs.
type pulse struct {
	beats   atomic.Int64
	growing atomic.Bool
}

// runChild runs one test in a new copy of this binary.
func runChild(test string, args []string, limit time.Duration) (*result, error) {
	self, err := os.Executable()
	if err != nil {
		return nil, err
	}
	r := &result{}
	prints := &printer{out: os.Stdout}
	defer prints.finish()
	stderr := &crashFilter{prints: prints}

	cmd := exec.Command(self, args...)
	cmd.Env = append(os.Environ(), childEnv+"="+test, "GOTRACEBACK=all",
		"GORACE=atexit_sleep_ms=0 halt_on_error=1 "+os.Getenv("GORACE"))
	cmd.Stdout, cmd.Stderr = &r.log, stderr
	if _, err := cmd.StdinPipe(); err != nil {
		return nil, err
	}

	var heard pulse
	var readers sync.WaitGroup
	var passed []*os.File
	for env, read := range map[string]func(io.Reader){
		printsEnv: func(pipe io.Reader) { _, _ = io.Copy(prints, pipe) },
		notesEnv:  func(pipe io.Reader) { r.readNotes(pipe, &heard) },
	} {
		ours, theirs, err := os.Pipe()
		if err != nil {
			return nil, err
		}
		defer ours.Close()
		defer theirs.Close()
		inherit.Pass(cmd, env, theirs)
		passed = append(passed, theirs)
		readers.Go(func() { read(ours) })
	}
	if err := cmd.Start(); err != nil {
		return nil, err
	}
	for _, theirs := range passed {
		theirs.Close()
	}
	r.stop = wait(cmd, &heard, max(limit, DefaultHangLimit)+2*time.Second)
	readers.Wait()
	r.state, r.crash = cmd.ProcessState, stderr.finish(cmd.ProcessState.Success())
	return r, nil
}

// wait waits for the child. It ends one that holds too much memory, or whose watchdog
// is silent for too long. It counts ticks, so that time during which the machine was
// asleep does not count.
func wait(cmd *exec.Cmd, heard *pulse, patience time.Duration) (why stop) {
	done := make(chan error, 1)
	go func() { done <- cmd.Wait() }()
	ticker := time.NewTicker(tick)
	defer ticker.Stop()
	var silence, dying time.Duration
	var peak uint64
	for {
		select {
		case <-done:
			return why
		case <-ticker.C:
		}
		if why != notStopped {
			if dying += tick; dying > time.Second {
				_ = cmd.Process.Kill()
			}
			continue
		}
		silent, growing := heard.beats.Swap(0) == 0, heard.growing.Load()
		if silence += tick; !silent {
			silence = 0
		}
		// On a Mac each look starts a program, so a healthy child is left alone.
		if silent || growing {
			if size := resident(cmd.Process.Pid); size > peak {
				peak, silence = size, 0 // it grows, so it is not frozen
			}
		}
		end := quit
		switch {
		case peak > maxMemory && growing:
			why, end = tooBig, os.Kill // the watchdog has sent a dump already
		case peak > maxMemory:
			why = tooBig
		case silence > patience:
			why = frozen
		default:
			continue
		}
		_ = cmd.Process.Signal(end)
	}
}

func (r *result) readNotes(pipe io.Reader, heard *pulse) {
	lines := bufio.NewReader(pipe)
	for {
		line, err := lines.ReadBytes('\n')
		if err != nil {
			return
		}
		heard.beats.Add(1)
		var n note
		if json.Unmarshal(line, &n) != nil {
			continue
		}
		switch {
		case n.Alarm != nil:
			r.alarm = n.Alarm
		case n.Meaning != nil:
			r.meaning = *n.Meaning
		case n.Growth != "":
			r.growth = n.Growth
			heard.growing.Store(true)
		}
	}
}

// childFlags picks the one test, and passes on the flags that concern a body.
func childFlags(test string) []string {
	pattern := "^" + regexp.QuoteMeta(test) + "$"
	if _, subtests, ok := strings.Cut(flag.Lookup("test.run").Value.String(), "/"); ok {
		pattern += "/" + subtests
	}
	// With -v the log is written as it is made, and so survives a crash.
	flags := []string{"-test.run=" + pattern, "-test.v", "-test.paniconexit0", fmt.Sprint("-test.cpu=", runtime.GOMAXPROCS(0))}
	flag.Visit(func(f *flag.Flag) {
		switch f.Name {
		case "test.short", "test.skip", "test.fullpath", "test.gocoverdir":
		default:
			if strings.HasPrefix(f.Name, "test.") {
				return
			}
		}
		flags = append(flags, "-"+f.Name+"="+f.Value.String())
	})
	return flags
}
