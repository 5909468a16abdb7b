package socktest

import (
	"bytes"
	"errors"
	"testing"
	"time"
	"unsafe"

	"github.com/stretchr/testify/require"
	"golang.org/x/sys/windows"

	"github.com/edo/edo/internal/kit/winsock"
)

// The errors of a connection that was refused, of one that was reset, and of an
// accept on a socket that is not listening.
const (
	ECONNREFUSED = windows.WSAECONNREFUSED
	ECONNRESET   = windows.WSAECONNRESET
	EINVAL       = windows.WSAEINVAL
)

// IfEAGAIN is advice for code that does not recognise a call that would have had to wait.
const IfEAGAIN = "\nLook for winsock.WSAEWOULDBLOCK. No Winsock call gives the EAGAIN or EWOULDBLOCK of package syscall."

// Lag is how long bytes may take to cross a Pair. It is TCP, so they may arrive after the write returns.
const Lag = time.Second

const (
	smallBuffer = 64 << 10
	soType      = winsock.SO_TYPE
)

var getHandleInformation = windows.NewLazySystemDLL("kernel32.dll").NewProc("GetHandleInformation")

// Settings reports whether a call on the silent socket fd can put a thread to
// sleep, and whether a program that this one starts would inherit it.
func Settings(fd int) (blocking, inherited bool, err error) {
	// Windows cannot be asked the first. A blocking socket shows itself by timing out.
	if err := windows.SetsockoptInt(windows.Handle(fd), windows.SOL_SOCKET, windows.SO_RCVTIMEO, 1); err != nil {
		return false, false, err
	}
	_, err = winsock.Peek(fd, make([]byte, 1))
	var flags uint32
	_, _, _ = getHandleInformation.Call(uintptr(fd), uintptr(unsafe.Pointer(&flags))) // fd is open
	return errors.Is(err, windows.WSAETIMEDOUT), flags&windows.HANDLE_FLAG_INHERIT != 0, nil
}

// Open lists the process's sockets, so that a test can see one that has leaked.
// Other handles come and go with Go's threads.
func Open() (open []int) {
	for handle := windows.Handle(4); handle < 8192; handle += 4 {
		if handle == windows.Stdin {
			continue // the harness is reading it, and any other call on a pipe waits for that read
		}
		if IsOpen(int(handle)) {
			open = append(open, int(handle))
		}
	}
	return open
}

// RingOften has the effect of calling ring many thousands of times, on a bell with
// the given receiving and sending ends. That many sends would take seconds, so most
// of the bytes go in one. It returns when they have all arrived.
func RingOften(t *testing.T, ring func(), ends []int) {
	for range 100 {
		ring()
	}
	rest := append(make([]byte, 20_000), "the last ring"...)
	_, err := winsock.Send(ends[1], rest)
	require.NoError(t, err)
	for arrived := make([]byte, 64<<10); ; time.Sleep(time.Millisecond) {
		if n, _ := winsock.Peek(ends[0], arrived); bytes.HasSuffix(arrived[:max(n, 0)], rest) {
			return
		}
	}
}

// WhileRefused runs f while the process can open no socket, because Winsock has
// been stopped. That closes every socket that is open.
func WhileRefused(t *testing.T, f func()) {
	for windows.WSACleanup() == nil {
		defer func() { require.NoError(t, windows.WSAStartup(winsock.Version, new(windows.WSAData))) }()
	}
	f()
}

// FailAfter makes the socket fd take the given number of bytes more, and then
// fail. The function returned says how many it took.
func FailAfter(t *testing.T, fd, bytes int) (taken func() int) {
	left := ration(t, fd, bytes, ECONNRESET)
	return func() int { return bytes - *left }
}

// Clog makes the socket fd full for ever.
func Clog(t *testing.T, fd int) { ration(t, fd, 0, winsock.WSAEWOULDBLOCK) }

// ration lets winsock.Send take so many bytes for fd, after which it gives refusal.
func ration(t *testing.T, fd, bytes int, refusal error) (left *int) {
	t.Cleanup(func() { winsock.Quota = nil })
	winsock.Quota = func(socket, offered int) (int, error) {
		if socket != fd {
			return offered, nil
		}
		if bytes == 0 {
			return 0, refusal
		}
		n := min(offered, bytes)
		bytes -= n
		return n, nil
	}
	return &bytes
}
