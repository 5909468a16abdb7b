//go:build unix

package wire

import (
	"fmt"
	"syscall"
	"testing"

	"github.com/stretchr/testify/require"
)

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
