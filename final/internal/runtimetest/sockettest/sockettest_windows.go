package sockettest

import (
	"net"
	"syscall"
	"testing"
	"unsafe"

	"github.com/stretchr/testify/require"
	"golang.org/x/sys/windows"

	"github.com/edo/edo/final/internal/sys"
)

func handle(fd int) syscall.Handle { return syscall.Handle(fd) }

// What the systems spell differently.
const (
	EADDRINUSE   = windows.WSAEADDRINUSE
	EBADF        = windows.ERROR_INVALID_HANDLE
	EMSGSIZE     = windows.WSAEMSGSIZE
	TypeOption   = 0x1008
	TruncatedBit = windows.MSG_TRUNC
)

// Resets are the errors of a write to a connection that was reset.
var Resets = []error{windows.WSAECONNRESET, windows.WSAECONNABORTED}

// pair uses TCP, since Windows has no socketpair.
func pair(t testing.TB) (near, far int) {
	l, err := net.Listen("tcp", "127.0.0.1:0")
	require.NoError(t, err)
	defer l.Close()
	take := func(c net.Conn, err error) (fd int) {
		require.NoError(t, err)
		defer c.Close()
		raw, err := c.(sys.Conn).SyscallConn()
		require.NoError(t, err)
		require.NoError(t, raw.Control(func(original uintptr) { fd, err = sys.Duplicate(original) }))
		require.NoError(t, err)
		return fd
	}
	return take(net.Dial("tcp", l.Addr().String())), take(l.Accept())
}

var getHandleInformation = windows.NewLazySystemDLL("kernel32.dll").NewProc("GetHandleInformation")

// Private reports whether child processes are kept from fd.
func Private(fd int) (bool, error) {
	var flags uint32
	if ok, _, err := getHandleInformation.Call(uintptr(fd), uintptr(unsafe.Pointer(&flags))); uint32(ok) == 0 {
		return false, err
	}
	return flags&windows.HANDLE_FLAG_INHERIT == 0, nil
}

// SetBlocking undoes sys.SetNonblock.
func SetBlocking(fd int) error {
	const fionbio = 0x8004667e
	var off [4]byte
	return windows.WSAIoctl(windows.Handle(fd), fionbio, &off[0], uint32(len(off)), nil, 0, new(uint32), nil, 0)
}

// SendUrgent sends text, whose last byte is TCP's urgent data.
func SendUrgent(fd int, text string) error {
	buf := windows.WSABuf{Len: uint32(len(text)), Buf: unsafe.StringData(text)}
	return windows.WSASend(windows.Handle(fd), &buf, 1, new(uint32), windows.MSG_OOB, nil, nil)
}
