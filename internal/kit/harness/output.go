package harness

import (
	"bytes"
	"fmt"
	"io"
	"regexp"
	"sync"

	"github.com/edo/edo/internal/kit/demo"
)

// A capped keeps the start of what is written to it.
type capped struct{ kept []byte }

func (c *capped) Write(p []byte) (int, error) {
	c.kept = append(c.kept, p[:min(len(p), maxDump-len(c.kept))]...)
	return len(p), nil
}

func (c *capped) String() string { return string(c.kept) }

// How much of one test's printing is shown.
const (
	headLines = 100
	tailLines = 10
	maxLine   = 1000
)

// A printer shows the reader's own prints: the first as they come, and the
// last at the end.
type printer struct {
	out io.Writer

	mu    sync.Mutex
	line  []byte
	lines int
	tail  [tailLines][]byte
}

func (p *printer) Write(text []byte) (int, error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.add(text)
	return len(text), nil
}

// interject shows text from another stream, on lines of its own.
func (p *printer) interject(text []byte) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if len(text) > 0 {
		p.flush()
		p.add(text)
		p.flush()
	}
}

func (p *printer) flush() {
	if len(p.line) > 0 {
		p.endLine()
	}
}

func (p *printer) add(text []byte) {
	for piece := range bytes.Lines(text) {
		piece, ended := bytes.CutSuffix(piece, []byte("\n"))
		p.line = append(p.line, piece[:min(len(piece), maxLine+1-len(p.line))]...)
		if ended {
			p.endLine()
		}
	}
}

func (p *printer) endLine() {
	if len(p.line) > maxLine {
		p.line = append(bytes.ToValidUTF8(p.line[:maxLine], nil), "..."...)
	}
	if p.lines < headLines {
		fmt.Fprintf(p.out, "%s\n", p.line)
	}
	slot := &p.tail[p.lines%tailLines]
	*slot, p.line = p.line, (*slot)[:0]
	p.lines++
}

func (p *printer) finish() {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.flush()
	from := max(headLines, p.lines-tailLines)
	if from > headLines {
		fmt.Fprintf(p.out, "... %s more lines were printed ...\n", demo.Count(from-headLines))
	}
	for i := from; i < p.lines; i++ {
		fmt.Fprintf(p.out, "%s\n", p.tail[i%tailLines])
	}
}

var crashStart = regexp.MustCompile(`panic: |fatal error: |runtime: goroutine stack exceeds|runtime: out of memory|runtime: VirtualAlloc of |^SIG[A-Z]+: |^Exception 0x|^={18}\n`)

// A crashFilter splits the child's standard error into what println wrote, and the
// runtime's crash report.
type crashFilter struct {
	prints  *printer
	line    []byte
	crashed bool
	crash   capped
}

func (f *crashFilter) Write(text []byte) (int, error) {
	for piece := range bytes.Lines(text) {
		f.line = append(f.line, piece...)
		if bytes.HasSuffix(piece, []byte("\n")) || len(f.line) > maxDump {
			f.endLine()
		}
	}
	return len(text), nil
}

func (f *crashFilter) endLine() {
	start := 0
	if !f.crashed {
		start = len(f.line)
		if at := crashStart.FindIndex(f.line); at != nil {
			start, f.crashed = at[0], true
		}
	}
	f.prints.interject(f.line[:start])
	_, _ = f.crash.Write(f.line[start:])
	f.line = f.line[:0]
}

// finish returns the crash. If the child ended normally, what looked like a crash
// was only a print.
func (f *crashFilter) finish(endedWell bool) string {
	f.endLine()
	if endedWell {
		f.prints.interject(f.crash.kept)
		return ""
	}
	return f.crash.String()
}
