package sys

import (
	"errors"
	"syscall"
	"unsafe"

	"golang.org/x/sys/windows"
)

// None of these calls is overlapped, so the kernel has let go of buf when it returns.
// That is why a read can be dropped at any time, and lose nothing.

// Read reads from a socket. It discards the part of a datagram that does not fit.
func Read(fd int, buf []byte) (int, error) {
	var n, flags uint32
	err := syscall.WSARecv(handle(fd), wsaBuf(buf), 1, &n, &flags, nil, nil)
	if errors.Is(err, windows.WSAEMSGSIZE) {
		return len(buf), nil
	}
	return result(n, err)
}

// Write writes to a socket.
func Write(fd int, buf []byte) (int, error) {
	var n uint32
	err := syscall.WSASend(handle(fd), wsaBuf(buf), 1, &n, 0, nil, nil)
	return result(n, err)
}

// ReadFrom takes one datagram. It is truncated if it did not fit in buf.
func ReadFrom(fd int, buf []byte) (n int, from Sockaddr, truncated bool, err error) {
	var (
		count, flags uint32
		raw          syscall.RawSockaddrAny
	)
	size := int32(unsafe.Sizeof(raw))
	err = syscall.WSARecvFrom(handle(fd), wsaBuf(buf[:min(len(buf), MaxTransfer)]), 1, &count, &flags, &raw, &size, nil, nil)
	if truncated = errors.Is(err, windows.WSAEMSGSIZE); truncated {
		count = uint32(len(buf))
	} else if err != nil {
		return 0, nil, false, err
	}
	from, err = raw.Sockaddr()
	return int(count), from, truncated, err
}

// WriteTo sends one datagram.
func WriteTo(fd int, buf []byte, to Sockaddr) error {
	var n uint32
	return syscall.WSASendto(handle(fd), wsaBuf(buf[:min(len(buf), MaxTransfer)]), 1, &n, 0, to, nil, nil) // no datagram is that large
}

func wsaBuf(buf []byte) *syscall.WSABuf {
	return &syscall.WSABuf{Len: uint32(len(buf)), Buf: unsafe.SliceData(buf)}
}

// result ignores the count of a call that failed, which Windows leaves undefined.
func result(n uint32, err error) (int, error) {
	if err != nil {
		return 0, err
	}
	return int(n), nil
}
