package winsock

import (
	"unsafe"

	"golang.org/x/sys/windows"
)

// WSAEWOULDBLOCK is what Unix calls EAGAIN: the call would have had to wait.
const WSAEWOULDBLOCK = windows.WSAEWOULDBLOCK

// The flags of a PollFd. Poll refuses to be asked for any but the first two.
const (
	// POLLIN is Winsock's POLLRDNORM. Winsock's own POLLIN also asks about urgent
	// data, which Recv never takes, so a peer could keep a socket ready for ever.
	POLLIN   = 0x100
	POLLOUT  = 0x10
	POLLERR  = 0x1
	POLLHUP  = 0x2 // the peer has finished sending, or the connection has broken
	POLLNVAL = 0x4
)

// Two options for windows.GetsockoptInt.
//
//nolint:revive // Winsock's own names
const (
	SO_ERROR = 0x1007
	SO_TYPE  = 0x1008
)

// A PollFd is one entry of the list that Poll takes.
type PollFd struct {
	Fd      windows.Handle
	Events  int16
	Revents int16
}

var (
	library     = windows.NewLazySystemDLL("ws2_32.dll")
	accept      = library.NewProc("accept")
	ioctlsocket = library.NewProc("ioctlsocket")
	recv        = library.NewProc("recv")
	send        = library.NewProc("send")
	wsaPoll     = library.NewProc("WSAPoll")
)

// Version is the version of Winsock that this package starts: 2.2.
const Version = 0x202

func init() {
	_ = windows.WSAStartup(Version, new(windows.WSAData)) // if this fails, every call says so
}

// result reads what a call returned. Its error means something only with -1.
func result(r, _ uintptr, err error) (int, error) {
	if int32(r) == -1 {
		return -1, err
	}
	return int(int32(r)), nil
}

// Socket returns a new TCP socket for IPv4. It is blocking, and a program that
// this one starts does not inherit it.
func Socket() (int, error) {
	// Without the first flag, Windows lets only one thread use the socket at a time.
	const flags = windows.WSA_FLAG_OVERLAPPED | windows.WSA_FLAG_NO_HANDLE_INHERIT
	fd, err := windows.WSASocket(windows.AF_INET, windows.SOCK_STREAM, 0, nil, 0, flags)
	return int(fd), err
}

// Close is closesocket.
func Close(fd int) error { return windows.Closesocket(windows.Handle(fd)) }

// SetNonblock is ioctlsocket with FIONBIO.
func SetNonblock(fd int, nonblocking bool) error {
	const fionbio = 0x8004667e
	var on uint32
	if nonblocking {
		on = 1
	}
	_, err := result(ioctlsocket.Call(uintptr(fd), fionbio, uintptr(unsafe.Pointer(&on))))
	return err
}

// Accept takes one connection from a listener's queue, and returns its socket.
func Accept(fd int) (int, error) { return result(accept.Call(uintptr(fd), 0, 0)) }

// Recv copies what has arrived into buffer, and returns the number of bytes.
func Recv(fd int, buffer []byte) (int, error) { return transfer(recv, fd, buffer, 0) }

// Peek is Recv with MSG_PEEK, which leaves the bytes in the kernel.
func Peek(fd int, buffer []byte) (int, error) { return transfer(recv, fd, buffer, windows.MSG_PEEK) }

// Send gives the kernel the start of data, and returns the number of bytes that it took.
func Send(fd int, data []byte) (int, error) {
	if Quota != nil {
		n, err := Quota(fd, len(data))
		if err != nil {
			return -1, err
		}
		data = data[:n]
	}
	return transfer(send, fd, data, 0)
}

// Quota is for tests, since no socket can be told to take a few bytes and then
// fail. If it is set, it says how many of the bytes a Send may take, or its error.
var Quota func(fd, bytes int) (int, error)

// maxTransfer is the most that one call moves. While a socket has any room,
// Windows takes all that it is offered, however much memory that needs.
const maxTransfer = 64 << 10

func transfer(call *windows.LazyProc, fd int, bytes []byte, flags uintptr) (int, error) {
	size := uintptr(min(len(bytes), maxTransfer))
	return result(call.Call(uintptr(fd), uintptr(unsafe.Pointer(unsafe.SliceData(bytes))), size, flags))
}

// Poll is WSAPoll. It waits until an entry is ready or the time has passed, sets
// each entry's Revents, and returns how many are not zero. A negative time has no
// end. The list may hold only sockets, and must hold at least one.
func Poll(entries []PollFd, milliseconds int) (int, error) {
	return result(wsaPoll.Call(uintptr(unsafe.Pointer(unsafe.SliceData(entries))), uintptr(len(entries)), uintptr(milliseconds)))
}
