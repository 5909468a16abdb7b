package explore

import (
	"errors"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"strconv"
	"strings"
	"testing"

	"github.com/edo/edo/internal/kit/built"
	"github.com/edo/edo/internal/kit/explore/sched"
)

// A rerun names one schedule of one exploration. A test may explore several times.
type rerun struct {
	exploration int // counted from 1 within a top-level test; 0 if none is named
	schedule    Schedule
}

// chosen is the value of go test's -schedule flag.
var chosen rerun

func init() {
	if testing.Testing() {
		flag.Var(&chosen, "schedule", "run only this schedule of the explorer, as a failure prints it")
	}
}

// String gives the form "2:5.1:9.2": exploration 2, with switches to thread 1 at
// point 5 and to thread 2 at point 9.
func (r *rerun) String() string {
	text := strconv.Itoa(r.exploration)
	for _, s := range r.schedule {
		text += fmt.Sprintf(":%d.%d", s.Point, s.Thread)
	}
	return text
}

var rerunForm = regexp.MustCompile(`^[1-9]\d{0,5}(:\d{1,9}\.\d{1,2})*$`)

// Set reads what String wrote.
func (r *rerun) Set(text string) error {
	if !rerunForm.MatchString(text) {
		return errors.New("copy it whole from a failure, as in 1:0.1:2.2")
	}
	parts := strings.Split(text, ":")
	*r = rerun{}
	r.exploration, _ = strconv.Atoi(parts[0])
	for _, part := range parts[1:] {
		var s sched.Switch
		point, thread, _ := strings.Cut(part, ".")
		s.Point, _ = strconv.Atoi(point)
		s.Thread, _ = strconv.Atoi(thread)
		r.schedule = append(r.schedule, s)
	}
	return nil
}

// explorations counts the calls of Check in each top-level test. They never overlap.
var explorations = map[string]int{}

func topLevel(t testing.TB) string {
	name, _, _ := strings.Cut(t.Name(), "/")
	return name
}

// command returns what the reader types at the top of the workspace to get r.
func (r *rerun) command(t testing.TB) string {
	dir, _ := os.Getwd() // go test runs in the package's folder
	var tags string
	if all := built.With("-tags"); all != "" {
		tags = " -tags " + all
	}
	pattern := "'" + topLevel(t) + "$'"
	if runtime.GOOS == "windows" {
		pattern = strings.ReplaceAll(pattern, "'", `"`) // cmd.exe knows no other quotes
	}
	return fmt.Sprintf("go test ./%s/%s%s -v -run %s -schedule %s",
		filepath.Base(filepath.Dir(dir)), filepath.Base(dir), tags, pattern, r)
}

// runChosen runs the schedule that -schedule names, and tells its story whether or not it fails.
func (e *explorer) runChosen() (report string, failure *Failure) {
	run, s := e.tell(chosen.schedule)
	if run.Failure == nil {
		return "This schedule passes. Run the test without -schedule to try them all.\n" + table(run.Story.Events, false), nil
	}
	if failure = e.describe(run, s); failure.Fault == sched.Unrepeated {
		failure.Message = "this schedule does not fit the code, whose locks or atomics have changed. Run the test without -schedule."
		failure.Fault = sched.Failed
	}
	failure.whole = true
	return "", failure
}
