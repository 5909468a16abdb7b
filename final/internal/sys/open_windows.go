package sys

import (
	"errors"
	"syscall"
	"unsafe"

	"golang.org/x/sys/windows"
)

// Without the first flag, a call on a socket would wait for any other call on it.
const socketFlags = windows.WSA_FLAG_OVERLAPPED | windows.WSA_FLAG_NO_HANDLE_INHERIT

// AcceptCall names Accept in an error.
const AcceptCall = "accept"

// Socket returns a non-blocking socket, which no child process inherits.
func Socket(family, socketType int) (int, error) {
	socket, err := windows.WSASocket(int32(family), int32(socketType), 0, nil, 0, socketFlags)
	if err != nil {
		return -1, err
	}
	if err := SetNonblock(int(socket)); err != nil {
		_ = Close(int(socket))
		return -1, err
	}
	return int(socket), nil
}

// Accept returns a connection that is like a new [Socket], and its peer.
func Accept(listener int) (int, Sockaddr, error) {
	var raw syscall.RawSockaddrAny
	size := int32(unsafe.Sizeof(raw))
	r, _, errno := syscall.SyscallN(procAccept.Addr(), uintptr(listener), uintptr(unsafe.Pointer(&raw)), uintptr(unsafe.Pointer(&size)))
	switch socket := windows.Handle(r); {
	case socket != windows.InvalidHandle: // it is non-blocking because the listener is
		keepFromChildren(socket)
		peer, _ := raw.Sockaddr() // it knows all our families
		return int(socket), peer, nil
	case errors.Is(errno, windows.WSAECONNRESET): // the client gave up in the queue
		return -1, nil, ECONNABORTED
	}
	return -1, nil, errno
}

// keepFromChildren is for a socket that is accepted or duplicated. Windows lets children
// inherit those, whatever socketFlags says.
func keepFromChildren(socket windows.Handle) {
	_ = windows.SetHandleInformation(socket, windows.HANDLE_FLAG_INHERIT, 0) // fails only for a bad handle
}
