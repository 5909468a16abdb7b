//go:build unix

package processtest

import (
	"os"
	"os/exec"
	"syscall"
	"testing"

	"github.com/stretchr/testify/require"
)

// Killed is the error of a wait for a process that was killed.
const Killed = "signal: killed"

// Gone reports whether cmd's process has ended and been reaped.
func Gone(cmd *exec.Cmd) bool { return syscall.Kill(cmd.Process.Pid, 0) != nil }

// Descriptors returns how many descriptors the process has open.
func Descriptors(t testing.TB) int {
	dir, err := os.Open("/dev/fd") // this starts Go's own poller, if nothing has yet
	require.NoError(t, err)
	defer dir.Close()
	names, err := dir.Readdirnames(-1)
	require.NoError(t, err)
	return len(names)
}
