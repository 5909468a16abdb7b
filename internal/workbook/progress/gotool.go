package progress

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/edo/edo/internal/job"
	"github.com/edo/edo/internal/kit/step"
)

// Flags are those of the reader's GOFLAGS that choose what is built. The rest,
// such as -mod, -run or -short, would break a check or change its verdict.
type Flags []string

// ReadFlags asks the go command for GOFLAGS, which `go env -w` may have set.
func ReadFlags(ctx context.Context) Flags {
	cmd := exec.CommandContext(ctx, "go", "env", "GOFLAGS")
	cmd.Env = append(os.Environ(), "GOWORK=off", "GOTOOLCHAIN=local")
	out, _ := cmd.Output() // a go that cannot run is reported when a test needs it
	return slices.DeleteFunc(strings.Fields(string(out)), func(flag string) bool {
		name, _, _ := strings.Cut(strings.TrimLeft(flag, "-"), "=")
		return !slices.Contains([]string{"tags", "race", "modcacherw", "buildvcs", "p"}, name)
	})
}

// Tags returns the build tags that the flags set.
func (f Flags) Tags() (tags []string) {
	for _, flag := range f {
		if list, ok := strings.CutPrefix(strings.TrimLeft(flag, "-"), "tags="); ok {
			tags = strings.Split(list, ",")
		}
	}
	return tags
}

// goCommand is the go command in dir, with the reader's flags, and no go.work but dir's own.
func (c Checker) goCommand(ctx context.Context, dir string, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, "go", args...)
	cmd.Dir = dir
	work := filepath.Join(dir, "go.work")
	if _, err := os.Stat(work); err != nil {
		work = "off"
	}
	// Without the space GOFLAGS might be empty, and go would use the one that `go env -w` stored.
	cmd.Env = append(cmd.Environ(), "GOFLAGS= "+strings.Join(c.Flags, " "), "GOWORK="+work, "GO111MODULE=on")
	return cmd
}

const (
	// waitDelay is how long an interrupted go command has to tidy up.
	waitDelay = 2 * time.Second
	// mostEvents is how many bytes of one run's events are read. The harness cuts a step's
	// prints short, but not those of an init or of the reader's own test, and go keeps them all.
	mostEvents = 32 << 20
)

// A run is what one `go test` of one chapter or project reported.
type run struct {
	tests       []*test // in the order that they started
	failed      bool
	buildFailed bool
	setupFailed bool   // it did not get as far as the compiler
	flooded     bool   // it was stopped for printing too much
	build       output // from the compiler and vet
	output      output // from outside any test
}

type test struct {
	name   string
	action string // pass, fail or skip; empty if the program died first
	output output // its subtests' too
}

// An output keeps the start of what was printed, and the end, where the
// diagnosis is when the reader's code has printed a lot.
type output struct {
	head, tail []string
	dropped    int
}

func (o *output) add(text string) {
	const headLines, tailLines = 40, 60 // go test -json splits a long line
	if len(o.head) < headLines {
		o.head = append(o.head, text)
	} else if o.tail = append(o.tail, text); len(o.tail) > tailLines {
		o.tail, o.dropped = o.tail[1:], o.dropped+1
	}
}

func (o output) String() string {
	text := strings.Join(o.head, "")
	if o.dropped > 0 {
		text += fmt.Sprintf("    … %d lines left out …\n", o.dropped)
	}
	return text + strings.Join(o.tail, "")
}

// goTest runs the tests of some steps of the chapter in dir. With no steps it
// only compiles them.
func (c Checker) goTest(ctx context.Context, dir string, steps []step.Step, args ...string) (*run, error) {
	patterns := []string{"^$"}
	for _, s := range steps {
		patterns = append(patterns, "^"+s.ID.TestPrefix())
	}
	args = slices.Concat([]string{"test", "-json", "-timeout=5m", "-run=" + strings.Join(patterns, "|")}, args, []string{"./" + dir})
	running, interrupt := context.WithCancel(ctx)
	defer interrupt()
	cmd := c.goCommand(running, c.Workspace.Dir, args...)
	cmd.Env = append(cmd.Env, "EDO_IN_PROCESS=0", "EDO_EVERY_STEP=1")
	if c.Quick {
		cmd.Env = append(cmd.Env, "EDO_EVERY_STEP=0")
	}
	cmd.WaitDelay = waitDelay
	var stderr strings.Builder
	cmd.Stderr = &stderr
	stdout, err := cmd.StdoutPipe()
	if err != nil {
		return nil, err
	}
	wait, err := job.Start(cmd)
	if errors.Is(err, exec.ErrNotFound) {
		return nil, errNoGo
	} else if err != nil {
		return nil, err
	}
	r, readErr := readRun(stdout)
	if r.flooded || readErr != nil {
		interrupt()
	}
	go io.Copy(io.Discard, stdout) //nolint:errcheck // so that go can finish; Wait ends the copy
	err = wait()
	switch {
	case ctx.Err() != nil:
		return nil, ctx.Err()
	case r.flooded || readErr != nil:
		return r, readErr
	case err != nil && !r.failed:
		return nil, notTested(fmt.Sprintf("go test could not run (%v)", err), r.build.String()+stderr.String())
	}
	return r, r.accident()
}

// readRun reads the events that `go test -json` prints.
func readRun(events io.Reader) (*run, error) {
	r := &run{}
	byName := map[string]*test{}
	for decoder := json.NewDecoder(events); decoder.More(); {
		if decoder.InputOffset() > mostEvents {
			r.failed, r.flooded = true, true
			r.output.add("\nThe code printed without end, so edo stopped it. Look for a loop that prints and never finishes.\n")
			break
		}
		var event struct{ Action, Test, Output, FailedBuild string }
		if err := decoder.Decode(&event); err != nil {
			return r, fmt.Errorf("reading the output of go test: %w", err)
		}
		name, _, isSubtest := strings.Cut(event.Test, "/")
		t := byName[name]
		if t == nil && name != "" {
			t = &test{name: name}
			byName[name], r.tests = t, append(r.tests, t)
		}
		switch event.Action {
		case "build-output":
			if !strings.HasPrefix(event.Output, "# ") {
				r.build.add(goFile.ReplaceAllStringFunc(event.Output, filepath.ToSlash))
			}
		case "output":
			r.setupFailed = r.setupFailed || t == nil && strings.HasSuffix(event.Output, " [setup failed]\n")
			if bookkeeping.MatchString(event.Output) {
				continue
			} else if t != nil {
				t.output.add(event.Output)
			} else {
				r.output.add(event.Output)
			}
		case "pass", "fail", "skip":
			if t == nil {
				r.failed, r.buildFailed = r.failed || event.Action == "fail", r.buildFailed || event.FailedBuild != ""
			} else if !isSubtest {
				t.action = event.Action
			}
		}
	}
	return r, nil
}

// goFile matches a file that the compiler names. On Windows it does so with backslashes.
var goFile = regexp.MustCompile(`^\S.*?\.go:\d|\S+\.go\b`)

var bookkeeping = regexp.MustCompile(`^(=== [A-Z]+ |\s*--- (PASS|SKIP): |(PASS|FAIL)\n|(FAIL|ok  )\t)`)
