package scratch_test

import (
	"go/ast"
	"go/parser"
	"go/token"
	"io/fs"
	"path/filepath"
	"reflect"
	"regexp"
	"runtime"
	"runtime/metrics"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	future "github.com/edo/edo/chapters/01-future"
	"github.com/edo/edo/internal/kit/explore"
	"github.com/edo/edo/internal/kit/harness"
	"github.com/edo/edo/internal/kit/step"
	"github.com/edo/edo/projects/scratch"
)

// This file looks at a runtime from outside: at its source, goroutines and descriptors.

var (
	projectPath = reflect.TypeFor[scratch.Runtime]().PkgPath()
	inProject   = regexp.MustCompile(`(?m)^(created by )?` + regexp.QuoteMeta(projectPath) + `[./]`)
	waiting     = regexp.MustCompile(`^goroutine \d+[^\[]*\[(syscall|IO wait|chan |select|sync\.Cond|sync\.WaitGroup)`)
	syscallArgs = regexp.MustCompile(`(?m)^syscall\.Syscall6\((.*)\)$`)
)

func pause() { time.Sleep(2 * time.Millisecond) }

// sources returns the project's files that are not tests, by name.
func sources(t *testing.T) map[string]*ast.File {
	files := map[string]*ast.File{}
	require.NoError(t, filepath.WalkDir(".", func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case entry.Name() == "testdata":
			return fs.SkipDir
		case strings.HasSuffix(name, ".go") && !strings.HasSuffix(name, "_test.go") && !strings.ContainsAny(entry.Name()[:1], "._"):
			files[name], err = parser.ParseFile(token.NewFileSet(), name, nil, parser.SkipObjectResolution)
		}
		return err
	}))
	return files
}

// exploreRuntime runs scenario on a new runtime, under every schedule. The
// scenario ends with a Settle and its checks; the workers may stay parked.
func exploreRuntime(t *testing.T, workers, preemptions int, scenario func(*explore.Scenario, scratch.Runtime)) {
	t.Helper()
	entries := []string{"New"}
	for name, file := range sources(t) {
		for _, decl := range file.Decls {
			fn, ok := decl.(*ast.FuncDecl)
			if ok && name == filepath.Base(name) && slices.Contains([]string{"Spawn", "Wake", "WakeFrom", "Close"}, fn.Name.Name) {
				entries = append(entries, step.Name(fn))
			}
		}
	}
	slices.Sort(entries)
	explore.Explorable(t, entries...)

	harness.IfStuck("the explorer cannot see one of your waits. Before the first Sleep, Readable or Writable, wait only with internal/kit/sync")
	defer harness.IfStuck("")
	explore.Check(t, explore.Options{Preemptions: preemptions}, func(s *explore.Scenario) {
		s.OnLivelock("a worker with nothing to do keeps running, where it should sleep")
		scenario(s, scratch.New(workers))
		s.MayStayParked()
	})
}

// goroutines returns the stack of each goroutine that runs the project's code, or was started by it.
// The caller's own is left out.
func goroutines() []string {
	dump := make([]byte, 1<<18)
	stacks := strings.Split(string(dump[:runtime.Stack(dump, true)]), "\n\n")[1:]
	return slices.DeleteFunc(stacks, func(stack string) bool { return !inProject.MatchString(stack) })
}

// allWaiting reports whether the runtime's goroutines all wait for an event. One
// in time.Sleep does not: no event can wake it.
func allWaiting() bool {
	return !slices.ContainsFunc(goroutines(), func(stack string) bool { return !waiting.MatchString(stack) })
}

const neverRests = "the runtime has nothing to do, but does not rest: it spins, or it wakes on a tick to look for work"

// awaitParked returns when the runtime has gone to sleep.
func awaitParked() { awaitParkedOr(neverRests) }

// awaitParkedOr is awaitParked with another meaning for a failure.
func awaitParkedOr(meaning string) {
	harness.IfStuck(meaning)
	defer harness.IfStuck("")
	for seen := 0; seen < 3; pause() {
		if seen++; !allWaiting() {
			seen = 0
		}
	}
}

// whenParked returns a future whose first poll waits until the rest of the runtime
// sleeps, and only then makes a leaf and polls it. So a runtime cannot find the
// leaf by luck, on its way to sleep.
func whenParked[T any](leaf func() future.Future[T]) future.Future[T] {
	return future.Then(once(func(*future.Context) { awaitParked() }), func(struct{}) future.Future[T] { return leaf() })
}

// awaitQuiet returns after a stretch in which the runtime's goroutines were
// waiting at every look, and none of their waits ended. A slow machine only
// makes that stretch come later.
func awaitQuiet() {
	runtime.SetBlockProfileRate(1)
	defer runtime.SetBlockProfileRate(0)
	harness.IfStuck(neverRests)
	defer harness.IfStuck("")
	for seen, ended := 0, endedWaits(); seen < 12; time.Sleep(10 * time.Millisecond) {
		seen++
		if now := endedWaits(); now != ended || !allWaiting() {
			seen, ended = 0, now
		}
	}
}

// endedWaits counts the project's waits on locks, Conds and channels that have ended.
func endedWaits() (count int64) {
	var records []runtime.BlockProfileRecord
	n, ok := runtime.BlockProfile(nil)
	for ; !ok; n, ok = runtime.BlockProfile(records) {
		records = make([]runtime.BlockProfileRecord, n+16)
	}
	for _, record := range records[:n] {
		frames := runtime.CallersFrames(record.Stack())
		for more := true; more; {
			var frame runtime.Frame
			if frame, more = frames.Next(); inProject.MatchString(frame.Function) {
				count += record.Count
				break
			}
		}
	}
	return count
}

// awaitNoTimeLimit returns when the runtime is parked, and no system call of its has a time limit.
func awaitNoTimeLimit() {
	awaitParked()
	harness.IfStuck("no sleep is waiting, but the runtime waits in the kernel with a time limit. That is a tick: it costs CPU, and hides lost wakes")
	defer harness.IfStuck("")
	for seen := 0; seen < 5; pause() {
		if seen++; waitsWithLimit() {
			seen = 0
		}
	}
}

// waitsWithLimit reports whether one of the runtime's goroutines is in epoll_wait or
// poll with a time limit. It reads the call's arguments from the stack, on Linux only.
func waitsWithLimit() bool {
	for _, stack := range goroutines() {
		call := syscallArgs.FindStringSubmatch(stack)
		if call == nil || runtime.GOOS != "linux" {
			continue
		}
		// The first argument is the call's number. One that Go is unsure of ends in "?".
		args := strings.Split(call[1], ", ")
		arg := func(i int) uint64 {
			n, _ := strconv.ParseUint(args[i], 0, 64)
			return n
		}
		if strings.Contains(stack, ".EpollWait(") && int32(arg(4)) > 0 || strings.Contains(stack, "unix.Poll(") && arg(3) != 0 {
			return true
		}
	}
	return false
}

// limitGoroutines fails if body, which makes a runtime and gives it 50 or more
// things to do, starts more goroutines than such a runtime may.
func limitGoroutines(t *testing.T, workers int, advice string, body func()) {
	t.Helper()
	const extra, goesOwn = 4, 4 // Go starts a few for itself when it first needs them
	created := func() int {
		sample := []metrics.Sample{{Name: "/sched/goroutines-created:goroutines"}}
		metrics.Read(sample)
		return int(sample[0].Value.Uint64())
	}
	runtime.GC() // starts the collector's goroutines
	before := created()
	body()
	if n := created() - before; n > workers+extra+goesOwn {
		t.Fatalf("a runtime with %d workers started %d goroutines, and may start %d.\n%s", workers, n, workers+extra, advice)
	}
}
