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
	"syscall"
	"time"
)

// A result is all that a child left behind.
type result struct {
	state   *os.ProcessState
	log     capped // from package testing
	crash   string // from the runtime or the race detector
	meaning string
	alarm   *alarm
	frozen  bool // even the watchdog stopped
}

func (r *result) hung() bool { return r.alarm != nil || r.frozen }

// runChild runs one test in a new copy of this binary.
func runChild(test string, limit time.Duration) (*result, error) {
	self, err := os.Executable()
	if err != nil {
		return nil, err
	}
	r := &result{}
	prints := &printer{out: os.Stdout}
	defer prints.finish()
	stderr := &crashFilter{prints: prints}

	cmd := exec.Command(self, childFlags(test)...)
	cmd.Env = append(os.Environ(), childEnv+"="+test, "GOTRACEBACK=all",
		"GORACE=atexit_sleep_ms=0 halt_on_error=1 "+os.Getenv("GORACE"))
	cmd.Stdout, cmd.Stderr = &r.log, stderr
	if _, err := cmd.StdinPipe(); err != nil {
		return nil, err
	}

	var beats atomic.Int64
	var readers sync.WaitGroup
	for _, read := range []func(io.Reader){
		printsFD - 3: func(pipe io.Reader) { _, _ = io.Copy(prints, pipe) },
		notesFD - 3:  func(pipe io.Reader) { r.readNotes(pipe, &beats) },
	} {
		ours, theirs, err := os.Pipe()
		if err != nil {
			return nil, err
		}
		defer ours.Close()
		defer theirs.Close()
		cmd.ExtraFiles = append(cmd.ExtraFiles, theirs)
		readers.Go(func() { read(ours) })
	}
	if err := cmd.Start(); err != nil {
		return nil, err
	}
	for _, theirs := range cmd.ExtraFiles {
		theirs.Close()
	}
	r.frozen = wait(cmd, &beats, max(limit, DefaultHangLimit)+2*time.Second)
	readers.Wait()
	r.state, r.crash = cmd.ProcessState, stderr.finish(cmd.ProcessState.Success())
	return r, nil
}

// wait waits for the child, and ends it if its watchdog is silent for too long.
// It counts ticks, so that time during which the machine was asleep does not count.
func wait(cmd *exec.Cmd, beats *atomic.Int64, patience time.Duration) (frozen bool) {
	done := make(chan error, 1)
	go func() { done <- cmd.Wait() }()
	ticker := time.NewTicker(tick)
	defer ticker.Stop()
	var silence time.Duration
	for {
		select {
		case <-done:
			return frozen
		case <-ticker.C:
		}
		if silence += tick; beats.Swap(0) > 0 {
			silence = 0
		}
		if silence > patience+time.Second {
			_ = cmd.Process.Kill()
		} else if silence > patience && !frozen {
			frozen = true
			_ = cmd.Process.Signal(syscall.SIGQUIT) // the runtime answers with a dump
		}
	}
}

func (r *result) readNotes(pipe io.Reader, beats *atomic.Int64) {
	lines := bufio.NewReader(pipe)
	for {
		line, err := lines.ReadBytes('\n')
		if err != nil {
			return
		}
		beats.Add(1)
		var n note
		if json.Unmarshal(line, &n) != nil {
			continue
		}
		if n.Alarm != nil {
			r.alarm = n.Alarm
		} else if n.Meaning != nil {
			r.meaning = *n.Meaning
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
