package sys

import (
	"errors"
	"net"
	"syscall"
	"unsafe"

	"golang.org/x/sys/windows"
)

func handle(fd int) syscall.Handle { return syscall.Handle(fd) }

const soError = 0x1007

// The errors that portable code tells apart. Package syscall has these names on Windows
// too, but no call ever returns its values.
const (
	EADDRNOTAVAIL   = windows.WSAEADDRNOTAVAIL
	EAFNOSUPPORT    = windows.WSAEAFNOSUPPORT
	EAGAIN          = windows.WSAEWOULDBLOCK
	ECONNABORTED    = windows.WSAECONNABORTED
	ECONNREFUSED    = windows.WSAECONNREFUSED
	EINTR           = windows.WSAEINTR
	ENOTCONN        = windows.WSAENOTCONN
	EPROTONOSUPPORT = windows.WSAEPROTONOSUPPORT
)

// MaxTransfer is the most that one call should be asked to move. If a socket has any
// room, Windows takes a write whole, however large. In pieces, a write to a slow peer
// waits, as it does elsewhere, and does not fill the kernel's memory.
const MaxTransfer = 1 << 18

// Package net starts Winsock, when the program begins.
var (
	winsock            = windows.NewLazySystemDLL("ws2_32.dll")
	procAccept         = winsock.NewProc("accept")
	procSelect         = winsock.NewProc("select")
	procSwitchToThread = windows.NewLazySystemDLL("kernel32.dll").NewProc("SwitchToThread")
)

// Close closes fd.
func Close(fd int) error { return windows.Closesocket(windows.Handle(fd)) }

// Duplicate returns another descriptor for the socket fd. No child process inherits it.
// Its error is named.
//
// The socket may be tied to Go's own completion port. That does no harm: only an
// overlapped call on a socket reports to its port, and we make none.
func Duplicate(fd uintptr) (int, error) {
	var info windows.WSAProtocolInfo
	if err := windows.WSADuplicateSocket(windows.Handle(fd), windows.GetCurrentProcessId(), &info); err != nil {
		return -1, Named("wsaduplicatesocket", err)
	}
	const fromInfo = -1
	copied, err := windows.WSASocket(fromInfo, fromInfo, fromInfo, &info, 0, socketFlags)
	if err != nil {
		return -1, Named("wsasocket", err)
	}
	keepFromChildren(copied)
	return int(copied), nil
}

// SetNonblock makes a call on fd fail with EAGAIN where it would wait. Its error is named.
func SetNonblock(fd int) error { return Named("wsaioctl", ioctl(fd, fionbio, uint32(1))) }

const fionbio = 0x8004667e

// Readable returns EAGAIN if a read of the socket fd would wait.
func Readable(fd int) error { return selectNow(only(fd), nil, nil) }

// Connect begins a connection, which is made or refused by the time fd can be written.
func Connect(fd int, peer Sockaddr) error {
	if isLoopback(peer) {
		refuseAtOnce(fd)
	}
	if err := syscall.Connect(handle(fd), peer); !errors.Is(err, EAGAIN) {
		return err
	}
	return nil
}

func isLoopback(sa Sockaddr) bool {
	switch sa := sa.(type) {
	case *SockaddrInet4:
		return net.IP(sa.Addr[:]).IsLoopback()
	case *SockaddrInet6:
		return net.IP(sa.Addr[:]).IsLoopback()
	}
	return false
}

// Connected returns the outcome of Connect, or EAGAIN if there is none yet. The peer
// is nil if the system has no name for it.
func Connected(fd int, _ Sockaddr) (peer Sockaddr, err error) {
	// Only select can tell: getpeername names a peer that has not answered yet.
	if err := selectNow(nil, only(fd), only(fd)); err != nil {
		return nil, err
	}
	if err := takeError(fd); err != nil {
		return nil, err
	}
	peer, _ = syscall.Getpeername(handle(fd))
	return peer, nil
}

// A socketSet is select's fd_set, with room for one socket.
type socketSet struct {
	count  uint32
	socket syscall.Handle
}

func only(fd int) *socketSet { return &socketSet{1, handle(fd)} }

// selectNow returns EAGAIN unless a socket of one of the sets is in that state.
func selectNow(readable, writable, failed *socketSet) error {
	var noWait windows.Timeval
	n, _, errno := syscall.SyscallN(procSelect.Addr(), 0, uintptr(unsafe.Pointer(readable)), uintptr(unsafe.Pointer(writable)),
		uintptr(unsafe.Pointer(failed)), uintptr(unsafe.Pointer(&noWait)))
	switch int32(n) {
	case -1:
		return errno
	case 0:
		return EAGAIN
	}
	return nil
}

// Nap gives up the processor if another thread is waiting for it. The shortest sleep
// would last half a millisecond, or a whole tick of 15.6 ms.
func Nap() { _, _, _ = procSwitchToThread.Call() }
