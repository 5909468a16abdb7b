//go:build unix

package wire

import (
	"fmt"
	"os"
	"os/exec"
	"syscall"
	"testing"

	"github.com/stretchr/testify/require"
)

// isolate has nothing to do: a signal reaches only the process that it names.
func isolate(*exec.Cmd) {}

func interruptSelf() error { return syscall.Kill(os.Getpid(), syscall.SIGINT) }

func limitDescriptors() error {
	return syscall.Setrlimit(syscall.RLIMIT_NOFILE, &syscall.Rlimit{Cur: FewDescriptors, Max: FewDescriptors})
}

func needDescriptors(t *testing.T, n int) {
	t.Helper()
	var limit syscall.Rlimit // Go has raised it as far as it may
	require.NoError(t, syscall.Getrlimit(syscall.RLIMIT_NOFILE, &limit))
	if int(min(limit.Cur, 1<<30)) < n {
		unavailable(t, fmt.Sprintf("this test needs %d descriptors, and `ulimit -Hn` allows %d", n, limit.Cur))
	}
}
