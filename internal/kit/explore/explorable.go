package explore

import (
	"fmt"
	"strings"
	"testing"

	"github.com/edo/edo/internal/kit/explore/bypass"
	"github.com/edo/edo/internal/kit/explore/sched"
)

// Explorable ends the test if the named code, or any in its package that it
// calls, uses concurrency without the kit's sync and atomic. A name is a step ("3.2"), a
// function ("steal") or a method ("Task.Run") in the package under test.
func Explorable(t testing.TB, names ...string) {
	t.Helper()
	found, err := bypass.Find(".", names...)
	if err != nil {
		t.Fatal(err)
	}
	if len(found) == 0 {
		return
	}
	var text strings.Builder
	text.WriteString("this code cannot be explored: the test picks which thread moves next, " +
		"and can do so only at the types in internal/kit/sync and internal/kit/atomic.\n")
	for _, b := range found {
		site := sched.Site{File: b.File, Line: b.Line}
		fmt.Fprintf(&text, "\n%s  %s\n  %s uses %s. %s\n", place(site), sourceLine(site), b.Func, b.What, b.Instead)
	}
	t.Fatal(text.String())
}
