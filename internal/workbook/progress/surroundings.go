package progress

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"go/build"
	"go/version"
	"maps"
	"os"
	"os/exec"
	"regexp"
	"slices"
	"strings"

	"github.com/edo/edo/internal/kit/step"
)

// A failure of the reader's computer is an error, and never a verdict on a step.

var errNoGo = errors.New("the tests need the go command, which is not on your PATH")

func notTested(cause, details string) error {
	return fmt.Errorf("%s, so your code was not tested:\n\n%s", cause, strings.TrimSpace(details))
}

// ask returns what a go command that builds nothing prints.
func (c Checker) ask(ctx context.Context, env []string, args ...string) ([]byte, error) {
	cmd := c.goCommand(ctx, c.Workspace.Dir, args...)
	cmd.Env = append(cmd.Env, env...)
	cmd.WaitDelay = waitDelay
	out, err := cmd.Output()
	if ctx.Err() != nil {
		return nil, ctx.Err()
	} else if errors.Is(err, exec.ErrNotFound) {
		return nil, errNoGo
	} else if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		return nil, notTested(fmt.Sprintf("the go command failed (%v)", exit), string(exit.Stderr))
	}
	return out, err
}

// settings returns all that can change a verdict and is in no file: Go's version,
// its settings, and the variables that its runtime and the harness read.
func (c Checker) settings(ctx context.Context) (string, error) {
	if _, err := os.Stat(c.Workspace.Path("go.mod")); err != nil { // go would use the clone's, with its solved chapters
		return "", fmt.Errorf("the workspace needs its go.mod, which an upgrade puts back: %w", err)
	}
	if build.Default.GOOS == "windows" && c.Workspace.PredatesWindows() {
		return "", notTested("this workspace is from before the book ran on Windows",
			"Run `edo upgrade`. It adds the book's files for Windows, and keeps your answers for Linux and macOS.")
	}
	out, err := c.ask(ctx, nil, "env", "-json")
	if err != nil {
		return "", err
	}
	var env map[string]string
	if err := json.Unmarshal(out, &env); err != nil {
		return "", fmt.Errorf("reading the output of go env: %w", err)
	}
	if have, need := env["GOVERSION"], c.Workspace.Book.GoVersion; version.IsValid(have) && version.Compare(have, need) < 0 {
		return "", fmt.Errorf("the tests need %s or later, and the go command on your PATH is %s: https://go.dev/dl has the latest", need, have)
	}
	if env["GOOS"] != env["GOHOSTOS"] {
		return "", fmt.Errorf("GOOS is %s, and tests that are built for it cannot run here: unset it, or run `go env -u GOOS`", env["GOOS"])
	}
	delete(env, "GOGCCFLAGS") // it names a new folder each time
	for _, variable := range os.Environ() {
		if name, value, _ := strings.Cut(variable, "="); env[name] == "" && (strings.HasPrefix(name, "GO") || strings.HasPrefix(name, "EDO_")) {
			env[name] = value
		}
	}
	return fmt.Sprint(env), nil
}

// missingModules returns an error if go.mod requires a package that Go could not get.
// An import that no module is required for is a mistake in the reader's code.
func (c Checker) missingModules(in inputs) error {
	var missing []string
	for _, path := range slices.Sorted(maps.Keys(in.used)) {
		p := in.used[path]
		host, _, _ := strings.Cut(path, "/")
		foreign := strings.Contains(strings.Trim(host, "."), ".") && !strings.HasPrefix(path, c.Workspace.Book.Module+"/")
		if foreign && p.Dir == "" && !mistakenImport.MatchString(p.Error.Err) {
			missing = append(missing, fmt.Sprintf("%s: %s\n", path, p.Error.Err))
		}
	}
	if missing == nil {
		return nil
	}
	return notTested("Go modules are missing", strings.Join(missing, "")+
		fmt.Sprintf("\nGo downloads them once, and needs a network for that. To try again, run `go mod download` in %s.", c.Workspace.Dir))
}

var (
	mistakenImport = regexp.MustCompile(`^(no required module provides|malformed import path|invalid import path|can only use path@version)`)

	exhausted = regexp.MustCompile(`(?im)(no space left on device|disk quota exceeded|read-only file system|permission denied|input/output error|` +
		`too many open files|cannot allocate memory|out of memory|resource temporarily unavailable|signal: killed|` +
		`(not enough space on the disk|access is denied|used by another process|paging file is too small.*|contains a virus.*)\.)$`)
	// The go command could not start the tests, or the harness could not start one of them.
	notStarted = regexp.MustCompile(`(?m)^fork/exec .*|` + step.CannotStart + `.*|.*: (no space left on device|There is not enough space on the disk\.)$`)
)

// accident returns an error if the run failed for a reason outside the code. A build
// fails by the reader's fault if its packages do not load, or if the compiler names a line.
func (r *run) accident() error {
	if r.buildFailed {
		if said := r.build.String(); exhausted.MatchString(said) || !r.setupFailed && !sourceLine.MatchString(said) {
			return notTested("Go could not build the tests on this computer", said)
		}
		return nil
	}
	said := ""
	if len(r.tests) == 0 {
		said = r.output.String()
	} else if i := slices.IndexFunc(r.tests, func(t *test) bool { return t.action == "fail" }); i >= 0 {
		said = r.tests[i].output.String()
	}
	if line := notStarted.FindString(said); r.failed && line != "" {
		return notTested("the tests could not run on this computer", line)
	}
	return nil
}

var sourceLine = regexp.MustCompile(`\.(go|s):\d+`)
