//go:build slow && unix

package soak

import (
	"syscall"
	"testing"

	"github.com/stretchr/testify/require"
)

func descriptorLimit(t *testing.T) int {
	var limit syscall.Rlimit
	require.NoError(t, syscall.Getrlimit(syscall.RLIMIT_NOFILE, &limit))
	return int(min(limit.Cur, 1<<30)) // it may be infinite
}
