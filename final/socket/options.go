package socket

import (
	"runtime"

	"golang.org/x/sys/unix"
)

// Package net's keep-alive: a connection that has been silent for 15 s is probed every
// 15 s, and is given up after 9 probes with no answer.
const (
	keepAliveSeconds = 15
	keepAliveProbes  = 9
)

// newSocket is a variable so that a test can pick the local port.
var newSocket = sysSocket

// open returns a new socket, with the options that package net would give it.
func (k *kind) open(family int) (int, error) {
	socketType := unix.SOCK_STREAM
	if k.protocol == udp {
		socketType = unix.SOCK_DGRAM
	}
	fd, err := newSocket(family, socketType)
	if err != nil {
		return -1, syscallError("socket", err)
	}
	if family == unix.AF_INET6 {
		v6Only := 0
		if k.version == "6" {
			v6Only = 1
		}
		_ = unix.SetsockoptInt(fd, unix.IPPROTO_IPV6, unix.IPV6_V6ONLY, v6Only) // OpenBSD has no choice
	}
	if k.protocol == udp {
		if err := turnOn(fd, unix.SO_BROADCAST); err != nil {
			unix.Close(fd)
			return -1, err
		}
	}
	return fd, nil
}

// allowReuse lets a server that restarts bind its port before the old connections have
// expired, and lets several receivers of a multicast bind the same port.
func (k *kind) allowReuse(fd int) error {
	if err := turnOn(fd, unix.SO_REUSEADDR); err != nil || k.protocol != udp || runtime.GOOS == "linux" {
		return err
	}
	return turnOn(fd, unix.SO_REUSEPORT)
}

// tuneTCP sets the options of a new connection. They fail only if the peer has gone,
// which a read will say.
func tuneTCP(fd int) {
	_ = unix.SetsockoptInt(fd, unix.IPPROTO_TCP, unix.TCP_NODELAY, 1)
	_ = turnOn(fd, unix.SO_KEEPALIVE)
	for _, option := range keepAlive {
		_ = unix.SetsockoptInt(fd, unix.IPPROTO_TCP, option.name, option.value)
	}
}

type tcpOption struct{ name, value int }

func turnOn(fd, option int) error {
	return syscallError("setsockopt", unix.SetsockoptInt(fd, unix.SOL_SOCKET, option, 1))
}
