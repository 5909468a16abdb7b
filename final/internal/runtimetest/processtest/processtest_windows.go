package processtest

import (
	"os/exec"
	"testing"

	"golang.org/x/sys/windows"
)

// Killed is the error of a wait for a process that was killed.
const Killed = "exit status 1"

// Gone reports whether cmd's process has ended and been reaped.
func Gone(cmd *exec.Cmd) bool { return cmd.Process.WithHandle(func(uintptr) {}) != nil }

// Descriptors returns how many of the process's first 4,096 handles are files, pipes or
// sockets. The others, such as Go's threads, come and go.
func Descriptors(testing.TB) (n int) {
	for i := range windows.Handle(4096) {
		if kind, _ := windows.GetFileType(4 * (i + 1)); kind == windows.FILE_TYPE_DISK || kind == windows.FILE_TYPE_PIPE {
			n++
		}
	}
	return n
}
