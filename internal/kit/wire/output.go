package wire

import (
	"regexp"
	"slices"
	"strings"
	"sync"
)

const (
	maxOutput    = 4 << 20 // room for a crash that lists every task
	maxPrints    = 10
	maxPrintSize = 200
)

var (
	listeningLine = regexp.MustCompile(`listening on (\S+)\r?\n`)
	crashStart    = regexp.MustCompile(`(?m)^(panic: |fatal error: |runtime: goroutine stack exceeds|=+\nWARNING: DATA RACE)`)
	printedStack  = regexp.MustCompile(`(?m)^goroutine \d+ \[running.*:\n(.+\n\t.+\n)+`)
)

// An output keeps the end of what the server writes to its two streams.
type output struct {
	mu   sync.Mutex
	text []byte
	addr string
}

func (o *output) Write(p []byte) (int, error) {
	o.mu.Lock()
	defer o.mu.Unlock()
	o.text = append(o.text, p...)
	if o.addr == "" {
		recent := o.text[max(0, len(o.text)-len(p)-maxPrintSize):]
		if m := listeningLine.FindSubmatch(recent); m != nil {
			o.addr = string(m[1])
		}
	}
	if len(o.text) > 2*maxOutput {
		o.text = slices.Clone(o.text[len(o.text)-maxOutput:])
	}
	return len(p), nil
}

// address returns what followed "listening on", or "" before that line.
func (o *output) address() string {
	o.mu.Lock()
	defer o.mu.Unlock()
	return o.addr
}

// split returns the last lines that the server printed, and Go's report of its crash, if any.
func (o *output) split() (prints, crash string) {
	o.mu.Lock()
	defer o.mu.Unlock()
	prints = string(o.text)
	if at := crashStart.FindStringIndex(prints); at != nil {
		prints, crash = prints[:at[0]], prints[at[0]:]
		// A stack that was printed during the panic is nearer to its start.
		stacks := printedStack.FindAllString(prints, -1)
		if i := slices.IndexFunc(stacks, func(s string) bool { return strings.Contains(s, "\npanic(") }); i >= 0 {
			crash = stacks[i] + "\n" + crash
		}
		prints = printedStack.ReplaceAllString(prints, "")
	}
	lines := strings.Split(strings.TrimSpace(prints), "\n")
	if len(lines) == 1 && o.addr != "" {
		return "", crash // only the line that every server prints
	}
	lines = lines[max(0, len(lines)-maxPrints):]
	for i, line := range lines {
		if len(line) > maxPrintSize {
			lines[i] = strings.ToValidUTF8(line[:maxPrintSize], "") + "..."
		}
	}
	return strings.Join(lines, "\n"), crash
}
