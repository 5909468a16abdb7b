package socket

import "golang.org/x/sys/unix"

// Every descriptor is non-blocking, and closed on exec.
const socketFlags = unix.SOCK_NONBLOCK | unix.SOCK_CLOEXEC

const acceptCall = "accept4"

func sysSocket(family, socketType int) (int, error) {
	return unix.Socket(family, socketType|socketFlags, 0)
}

func sysAccept(listener int) (int, unix.Sockaddr, error) { return unix.Accept4(listener, socketFlags) }
