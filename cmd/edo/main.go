// Edo makes a reader's workspace, tests their steps and serves the book.
// Run `edo help`, or see docs/commands.md.
package main

import (
	"fmt"
	"io"
	"os"

	// A workspace's tests need testify. Importing it here makes the go tool download
	// it with this command, so that the reader can then work offline.
	_ "github.com/stretchr/testify/require"
	"golang.org/x/term"

	"github.com/edo/edo"
	"github.com/edo/edo/internal/cli"
	"github.com/edo/edo/internal/job"
	"github.com/edo/edo/site"
)

func main() {
	dir, err := os.Getwd()
	if err != nil {
		fmt.Fprintln(os.Stderr, "edo:", err)
		os.Exit(2)
	}
	var keyboard io.Reader
	if term.IsTerminal(int(os.Stdin.Fd())) && term.IsTerminal(int(os.Stderr.Fd())) {
		keyboard = os.Stdin
	}
	os.Exit(cli.Run(job.UntilStopped(), cli.Env{
		Source:    edo.Source(),
		BuildSite: site.Build,
		Dir:       dir,
		Self:      cli.Self(dir, os.Args[0]),
		Stdout:    os.Stdout,
		Stderr:    os.Stderr,
		Keyboard:  keyboard,
	}, os.Args[1:]))
}
