package trace

import (
	"errors"
	"os"
	"testing"
	"unsafe"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/sys/windows"
)

// CheckPrivate checks that create makes path, and lets no other user open it.
func CheckPrivate(t *testing.T, path string, create func() error) {
	require.NoError(t, create())
	file, err := os.OpenFile(path, os.O_RDONLY|windows.O_FILE_FLAG_OPEN_REPARSE_POINT, 0)
	require.NoError(t, err)
	defer file.Close()
	rights, err := windows.GetSecurityInfo(windows.Handle(file.Fd()), windows.SE_FILE_OBJECT, windows.DACL_SECURITY_INFORMATION)
	require.NoError(t, err)
	list, _, err := rights.DACL()
	require.NoError(t, err)
	var allowed []string
	for i := range uint32(list.AceCount) {
		var entry *windows.ACCESS_ALLOWED_ACE
		require.NoError(t, windows.GetAce(list, i, &entry))
		allowed = append(allowed, (*windows.SID)(unsafe.Pointer(&entry.SidStart)).String())
	}
	user, err := windows.GetCurrentProcessToken().GetTokenUser()
	require.NoError(t, err)
	const system, administrators = "S-1-5-18", "S-1-5-32-544"
	assert.Contains(t, allowed, user.User.Sid.String())
	assert.Subset(t, []string{user.User.Sid.String(), system, administrators}, allowed)
}

// Wine has no Unix sockets, but it can run this part.
func TestAFileIsMadePrivate(t *testing.T) {
	t.Chdir(t.TempDir())
	CheckPrivate(t, "f", func() error { return errors.Join(os.WriteFile("f", nil, 0o666), makePrivate("f")) })
}
