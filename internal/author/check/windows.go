package check

import (
	"go/build"
	"os"
	"strings"

	"github.com/edo/edo/internal/kit/socktest"
)

// UseWine makes this process check the steps that Windows builds, and run their
// tests with the given program.
func (t *Tool) UseWine(program string) error {
	t.wine, build.Default.GOOS = program, "windows"
	return os.Setenv("GOOS", "windows")
}

// winsockCalls turns the calls of a chapter's answer into those of the twin for
// Windows, so that the answer need not be written twice.
var winsockCalls = strings.NewReplacer(
	", _, err := unix.Accept", ", err := winsock.Accept",
	"unix.EAGAIN", "winsock.WSAEWOULDBLOCK",
	"unix.EINTR", "syscall.EINTR", // which no call gives there
	"unix.Read", "winsock.Recv",
	"unix.Write", "winsock.Send",
	"unix.", "winsock.",
)

// forWindows returns the answer as a reader on Windows would write it, and be told of it.
func (a answer) forWindows() answer {
	a.source, a.message = winsockCalls.Replace(a.source), socktest.ForWindows(a.message)
	return a
}
