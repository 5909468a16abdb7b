// Demo measures what one sitting of the chapter gains. Its argument is the
// sitting: 1, 2 or 3. With "replay" it follows eight tasks instead.
package main

import (
	"fmt"
	"os"
	"runtime"
	"strings"

	"github.com/edo/edo/internal/kit/demo"
)

var sittings = map[string]struct {
	lastStep string
	shows    []func()
}{
	"1": {"6.3", []func(){computeSideBySide, restForFree, func() { tinyPolls(1) }}},
	"2": {"6.9", []func(){func() { tinyPolls(2) }, spreadUnevenWork, pingPong}},
	"3": {"6.17", []func(){func() { tinyPolls(3) }, overflow, needlessWakes}},
}

func main() {
	if strings.Join(os.Args[1:], " ") == "replay" {
		demo.Needs("6")
		stealingScene.Main()
	}
	sitting, ok := sittings[strings.Join(os.Args[1:], " ")]
	if !ok {
		fmt.Fprintf(os.Stderr, "The demo needs one argument, the sitting to measure, but was given %q.\n", os.Args[1:])
		fmt.Fprintln(os.Stderr, "Say 1 after step 6.3, 2 after step 6.9, or 3 or replay after step 6.17.")
		os.Exit(2)
	}
	demo.Needs(sitting.lastStep)
	fmt.Printf("Cores available: %d\n", runtime.GOMAXPROCS(0))
	for _, show := range sitting.shows {
		fmt.Println()
		show()
	}
}

// heading and row print a table: a label, and a column for each cell.
func heading(title string, columns ...string) {
	fmt.Printf("%-34s", title)
	for _, column := range columns {
		fmt.Printf("%14s", column)
	}
	fmt.Println()
}

func row(label string, cells ...string) { heading("  "+label, cells...) }
