//go:build unix

package trace

import (
	"io/fs"
	"os"
	"syscall"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// CheckPrivate checks that create makes path, and lets no other user open it.
func CheckPrivate(t *testing.T, path string, create func() error) {
	defer syscall.Umask(syscall.Umask(0))
	require.NoError(t, create())
	info, err := os.Stat(path)
	require.NoError(t, err)
	assert.Equal(t, fs.ModeSocket|0o600, info.Mode())
}
