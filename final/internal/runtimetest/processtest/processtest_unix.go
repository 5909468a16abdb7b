//go:build unix

package processtest

import (
	"os/exec"
	"syscall"
	"testing"
	"time"

	"golang.org/x/sys/unix"
)

// Killed is the error of a wait for a process that was killed.
const Killed = "signal: killed"

// Gone reports whether cmd's process has ended and been reaped.
func Gone(cmd *exec.Cmd) bool { return syscall.Kill(cmd.Process.Pid, 0) != nil }

// Descriptors returns how many of the process's first 20,000 descriptors are open.
// It asks for each, because FreeBSD's /dev/fd lists only three.
func Descriptors(testing.TB) (n int) {
	time.AfterFunc(time.Hour, func() {}).Stop() // this starts Go's own poller, if nothing has yet
	for fd := range uintptr(20_000) {
		if _, err := unix.FcntlInt(fd, unix.F_GETFD, 0); err == nil {
			n++
		}
	}
	return n
}
