// Package terminal prints text that is safe to show, in colour where that is wanted.
package terminal

import (
	"fmt"
	"io"
	"os"
	"strconv"
	"strings"
	"unicode"

	"golang.org/x/term"
)

// A Style is the code of a colour or a weight.
type Style int

// The styles.
const (
	Bold   Style = 1
	Dim    Style = 2
	Red    Style = 31
	Green  Style = 32
	Yellow Style = 33
	Cyan   Style = 36
)

// Styled is text that has been made safe, and whose escapes are ours.
type Styled string

// A Printer writes to a terminal, a file or a pipe.
type Printer struct {
	Out         io.Writer
	Interactive bool // Out is a terminal that can be redrawn
	Colour      bool
}

// New returns a printer that suits out and the NO_COLOR convention.
func New(out io.Writer) Printer {
	file, ok := out.(*os.File)
	interactive := ok && term.IsTerminal(int(file.Fd())) && os.Getenv("TERM") != "dumb" && enableEscapes(file)
	return Printer{out, interactive, interactive && os.Getenv("NO_COLOR") == ""}
}

// Line prints a line. Every string or error in args is made safe.
func (p Printer) Line(format string, args ...any) {
	for i, arg := range args {
		switch arg.(type) {
		case string, error:
			args[i] = Safe(fmt.Sprint(arg))
		}
	}
	fmt.Fprintf(p.Out, format+"\n", args...)
}

// In returns text in a style.
func (p Printer) In(style Style, text string) Styled {
	if !p.Colour {
		return Safe(text)
	}
	return Styled(fmt.Sprintf("\x1b[%dm%s\x1b[0m", style, Safe(text)))
}

// Clear empties a terminal's screen. Anywhere else it leaves an empty line.
func (p Printer) Clear() {
	if p.Interactive {
		fmt.Fprint(p.Out, "\x1b[H\x1b[2J")
	} else {
		fmt.Fprintln(p.Out)
	}
}

// Status shows text on a terminal until the returned function is called.
func (p Printer) Status(text string) (erase func()) {
	if !p.Interactive {
		return func() {}
	}
	fmt.Fprint(p.Out, p.In(Dim, text))
	return func() { fmt.Fprint(p.Out, "\r\x1b[K") }
}

// Safe escapes each character of text that a terminal would treat as a command.
func Safe(text string) Styled {
	var out strings.Builder
	for _, r := range strings.ReplaceAll(text, "\r\n", "\n") {
		if r != '\n' && r != '\t' && (unicode.IsControl(r) || unicode.Is(unicode.Bidi_Control, r)) {
			out.WriteString(strings.Trim(strconv.QuoteRuneToASCII(r), "'"))
		} else {
			out.WriteRune(r)
		}
	}
	return Styled(out.String())
}
