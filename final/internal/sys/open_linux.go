package sys

import "syscall"

const socketFlags = syscall.SOCK_NONBLOCK | syscall.SOCK_CLOEXEC

// AcceptCall names Accept in an error.
const AcceptCall = "accept4"

// Socket returns a non-blocking socket, which no child process inherits.
func Socket(family, socketType int) (int, error) {
	return syscall.Socket(family, socketType|socketFlags, 0)
}

// Accept returns a connection that is like a new [Socket], and its peer.
func Accept(listener int) (int, Sockaddr, error) { return syscall.Accept4(listener, socketFlags) }
