// Package harness runs a chapter's tests so that whatever the code under test
// does, the result is one short message.
//
//	func TestStep3_02_WhatMustHold(t *testing.T) {
//		harness.Run(t, func(t *testing.T) { ... })
//	}
//
// A test first looks for unwritten steps. Its body then runs in a second copy
// of the test binary, so that a crash or a hang ends only that copy, and the first
// copy can explain what happened.
package harness

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"
	"testing/synctest"

	"github.com/edo/edo/internal/kit/built"
	"github.com/edo/edo/internal/kit/step"
)

// The environment variables that change how tests run.
const (
	// EveryStepEnv, set to 1, lets later steps run after one has failed.
	EveryStepEnv = "EDO_EVERY_STEP"
	// InProcessEnv, set to 1, runs bodies in this process with no watchdog,
	// as for a profile. Under Delve they run that way without it.
	InProcessEnv = "EDO_IN_PROCESS"
	// HangLimitEnv is how long a body may compute or wait, as in 30s.
	HangLimitEnv = "EDO_HANG_LIMIT"

	childEnv = "EDO_CHILD"
)

// Run runs body as the whole of the test t, whose name gives its step.
func Run(t *testing.T, body func(t *testing.T)) {
	t.Helper()
	if os.Getenv(childEnv) == t.Name() {
		becomeChild(t)
		body(t)
		return
	}
	id, ok := step.OfTest(t.Name())
	if !ok || strings.Contains(t.Name(), "/") {
		t.Fatal("harness.Run takes a top-level test with a name like TestStep3_02_WhatMustHold or TestChat_02_WhatMustHold")
	}
	limit, err := hangLimit()
	if err != nil {
		t.Fatalf("%s: %v", step.CannotStart, err)
	}
	admit(t, id)
	if inProcess() {
		body(t)
		return
	}
	result, err := runChild(t.Name(), childFlags(t.Name()), limit)
	if err != nil {
		t.Fatalf("%s (set %s=1 to run without a second process): %v", step.CannotStart, InProcessEnv, err)
	}
	report(t, id, result)
}

func inProcess() bool { return os.Getenv(InProcessEnv) == "1" || builtForADebugger() }

// builtForADebugger reports whether optimisation is off, as Delve turns it off. A
// debugger's breakpoints would not reach a second process, and the watchdog would
// take a pause for a hang.
func builtForADebugger() bool {
	return slices.Contains(strings.Fields(strings.TrimPrefix(built.With("-gcflags"), "all=")), "-N")
}

// RunVirtual is Run inside a [synctest] bubble, where the clock jumps ahead
// whenever every goroutine is waiting.
func RunVirtual(t *testing.T, body func(t *testing.T)) {
	t.Helper()
	Run(t, func(t *testing.T) { synctest.Test(t, body) })
}

// IfStuck says what it would mean if the test hung or crashed from here on.
// The text of the latest call begins the diagnosis, and "" clears it. Any goroutine may
// call it.
func IfStuck(meaning string) {
	if was := lastMeaning.Swap(&meaning); was == nil || *was != meaning {
		send(note{Meaning: &meaning})
	}
}

func report(t *testing.T, id step.ID, r *result) {
	log := parseLog(r.log.String(), t.Name())
	switch {
	case r.state.Success() && log.verdict == "PASS":
		fmt.Fprint(t.Output(), log.text())
		return
	case r.state.Success() && log.verdict == "SKIP":
		fmt.Fprint(t.Output(), log.text())
		t.SkipNow()
	}
	if r.hung() {
		progress.noteHang()
	}
	fail(t, log.text(), diagnose(id, r, log), pointer(id))
}

// fail ends the test with the given paragraphs, without the harness's own file and line.
func fail(t *testing.T, paragraphs ...string) {
	fmt.Fprintln(t.Output(), join(paragraphs...))
	t.FailNow()
}

func join(paragraphs ...string) string {
	var kept []string
	for _, p := range paragraphs {
		if p = strings.Trim(p, "\n"); p != "" {
			kept = append(kept, p)
		}
	}
	return strings.Join(kept, "\n\n")
}
