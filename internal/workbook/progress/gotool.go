package progress

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"regexp"
	"slices"
	"strings"
	"time"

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

// goCommand is the go command in dir, with the reader's flags and no go.work.
func (c Checker) goCommand(ctx context.Context, dir string, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, "go", args...)
	cmd.Dir = dir
	// If GOFLAGS were empty, go would use the one that `go env -w` stored.
	cmd.Env = append(cmd.Environ(), "GOFLAGS=-mod=readonly "+strings.Join(c.Flags, " "), "GOWORK=off", "GO111MODULE=on")
	return cmd
}

// A run is what one `go test` of one chapter or project reported.
type run struct {
	tests       []*test // in the order that they started
	failed      bool
	buildFailed bool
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
	cmd := c.goCommand(ctx, c.Workspace.Dir, args...)
	cmd.Env = append(cmd.Env, "EDO_IN_PROCESS=0", "EDO_EVERY_STEP=1")
	if c.Quick {
		cmd.Env = append(cmd.Env, "EDO_EVERY_STEP=0")
	}
	cmd.WaitDelay = 2 * time.Second
	var stderr strings.Builder
	cmd.Stderr = &stderr
	stdout, err := cmd.StdoutPipe()
	if err != nil {
		return nil, err
	}
	stopGroup := inOwnGroup(cmd)
	if err := cmd.Start(); errors.Is(err, exec.ErrNotFound) {
		return nil, errors.New("the tests need the go command, which is not on your PATH")
	} else if err != nil {
		return nil, err
	}
	r, readErr := readRun(stdout)
	_, _ = io.Copy(io.Discard, stdout) // so that go can finish even if readRun gave up
	err = cmd.Wait()
	switch {
	case ctx.Err() != nil:
		stopGroup()
		return nil, ctx.Err()
	case err != nil && !r.failed:
		return nil, fmt.Errorf("go test could not run (%w):\n%s%s", err, r.build, stderr.String())
	}
	return r, readErr
}

// readRun reads the events that `go test -json` prints.
func readRun(events io.Reader) (*run, error) {
	r := &run{}
	byName := map[string]*test{}
	for decoder := json.NewDecoder(events); decoder.More(); {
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
				r.build.add(event.Output)
			}
		case "output":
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

var bookkeeping = regexp.MustCompile(`^(=== [A-Z]+ |\s*--- (PASS|SKIP): |(PASS|FAIL)\n|(FAIL|ok  )\t)`)
