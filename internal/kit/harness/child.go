package harness

import (
	"encoding/json"
	"io"
	"log"
	"os"
	"runtime"
	"runtime/debug"
	"sync/atomic"
	"testing"

	"github.com/edo/edo/internal/kit/inherit"
)

// The child's pipes. Its standard input is a pipe that ends when the
// parent does. Standard output is left to package testing, and standard error
// to the runtime, so that nothing the reader prints is mistaken for their output.
const (
	printsEnv = "EDO_PRINTS"
	notesEnv  = "EDO_NOTES"
)

// maxStack makes endless recursion overflow at once; Go's own limit is 1 GB.
const maxStack = 64 << 20

// A note is one line of JSON from the child to the parent. An empty line says
// only that the watchdog is still running.
type note struct {
	Meaning *string
	Growth  string // a dump from when the memory passed earlyMemory
	Alarm   *alarm
}

var (
	notes       *os.File // nil except in a child
	lastMeaning atomic.Pointer[string]
)

func send(n note) {
	if notes != nil {
		// If this fails the parent has exited, and the child soon will.
		_ = json.NewEncoder(notes).Encode(n)
	}
}

func becomeChild(t *testing.T) {
	notes = inherit.Take(notesEnv)
	prints := inherit.Take(printsEnv)
	standard := []*os.File{os.Stdout, os.Stderr}
	lifeline := os.Stdin
	os.Stdin, _ = os.Open(os.DevNull)
	os.Stdout, os.Stderr = prints, prints
	log.SetOutput(prints)
	t.Cleanup(func() {
		// What follows is package testing's closing PASS or FAIL, not a print.
		setStdout(standard[0])
	})
	debug.SetMaxStack(maxStack)

	go func() {
		_, _ = io.Copy(io.Discard, lifeline)
		runtime.KeepAlive(standard) // or the collector would close their descriptors
		os.Exit(1)
	}()
	limit, _ := hangLimit() // the parent has checked it
	go newWatchdog(limit).watch()
}

// setStdout is hidden from the race detector. A goroutine that the body left running
// may still print, and either file will do for that.
//
//go:norace
func setStdout(file *os.File) { os.Stdout = file }
