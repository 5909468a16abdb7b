package check

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/edo/edo/internal/job"
	"github.com/edo/edo/internal/kit/harness"
	"github.com/edo/edo/internal/kit/step"
)

// runLimit stops a hang that the harness does not catch. It is long, because it is
// wall-clock time.
const runLimit = 5 * time.Minute

// An outcome is how a program ended.
type outcome struct {
	passed bool
	output string
	cpu    time.Duration // its children's included, except on Windows
}

// run runs a program to its end. A status other than zero is not an error.
func run(ctx context.Context, dir string, env []string, name string, args ...string) (outcome, error) {
	ctx, cancel := context.WithTimeoutCause(ctx, runLimit, fmt.Errorf("%s was still running after %s", filepath.Base(name), runLimit))
	defer cancel()
	cmd := exec.CommandContext(ctx, name, args...)
	cmd.Dir = dir
	cmd.Env = slices.DeleteFunc(cmd.Environ(), func(setting string) bool { return strings.HasPrefix(setting, "EDO_") })
	cmd.Env = append(append(cmd.Env, "GOWORK=off"), env...)
	var output strings.Builder
	cmd.Stdout, cmd.Stderr, cmd.WaitDelay = &output, &output, 10*time.Second
	err := job.Run(cmd)
	if ctx.Err() != nil {
		return outcome{}, context.Cause(ctx)
	}
	if _, exited := errors.AsType[*exec.ExitError](err); err != nil && !exited {
		return outcome{}, err
	}
	return outcome{err == nil, output.String(), cmd.ProcessState.UserTime() + cmd.ProcessState.SystemTime()}, nil
}

// goTool runs a go command on the chapter's package as it is in files.
func (v *variant) goTool(files tree, args ...string) (outcome, error) {
	if err := files.writeTo(v.module()); err != nil {
		return outcome{}, err
	}
	// CI builds hundreds of these. Each is small, and collecting garbage is a quarter of its cost.
	return run(v.ctx, v.module(), []string{"GOGC=off"}, "go", append(args, "-tags="+strings.Join(v.tags, ","), "./"+v.dir)...)
}

// A binary is a chapter's tests, compiled.
type binary struct {
	*variant
	path   string
	limits map[step.ID]string // of those steps that try has measured
}

// compile builds the chapter's tests. Go does not link again if the binary of
// that name is up to date.
func (v *variant) compile(name string, files tree) (binary, error) {
	b := binary{v, filepath.Join(v.scratch, name+strings.Join(v.tags, "")+".test"), map[step.ID]string{}}
	if v.wine != "" {
		b.path += ".exe" // the harness cannot start it again under any other name
	}
	if len(v.tests) == 0 {
		return b, errors.New("there are no tests")
	}
	result, err := v.goTool(files, "test", "-c", "-vet=off", "-gcflags=-dwarf=false", "-ldflags=-s -w", "-o", b.path)
	if err == nil && !result.passed {
		err = errors.New("it does not compile:" + quoted(result.output))
	}
	return b, err
}

// test runs the tests of some steps.
func (b binary) test(steps []step.Step, env []string, flags ...string) (outcome, error) {
	var prefixes []string
	for _, s := range steps {
		prefixes = append(prefixes, s.ID.TestPrefix())
	}
	flags = append(flags, "-test.run=^("+strings.Join(prefixes, "|")+")")
	program := b.path
	if b.wine != "" {
		program, flags = b.wine, append([]string{b.path}, flags...)
		env = append(env, "EDO_WINE="+os.Getenv("EDO_WINE"))
	}
	return run(b.ctx, filepath.Join(b.module(), b.dir), env, program, flags...)
}

// hangLimit returns a setting under which a hang ends quickly, and the steps'
// tests still pass with three times the time that they need.
func (b binary) hangLimit(steps []step.Step, env ...string) (setting string, err error) {
	set := func(limit time.Duration) string { return harness.HangLimitEnv + "=" + limit.String() }
	first := 100 * time.Millisecond
	if b.project != nil || b.wine != "" {
		first = harness.DefaultHangLimit // these tests wait for real threads and sockets
	}
	for limit := first; ; limit = min(2*limit, harness.DefaultHangLimit) {
		result, err := b.test(steps, append(env, set(limit)))
		switch {
		case err != nil:
			return "", err
		case result.passed:
			return set(min(3*limit, harness.DefaultHangLimit)), nil
		case limit == harness.DefaultHangLimit || !strings.Contains(result.output, harness.NeverFinished):
			return "", errors.New("the solution fails:" + quoted(result.output))
		}
	}
}

func (v *variant) tested(id step.ID) bool {
	return slices.ContainsFunc(v.tests, func(name string) bool { return strings.HasPrefix(name, id.TestPrefix()) })
}
