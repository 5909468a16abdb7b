//go:build unix || windows

package sys

import "syscall"

// Package net's keep-alive: a connection that has been silent for 15 s is probed every
// 15 s, and is given up after 9 probes with no answer.
const (
	keepAliveSeconds = 15
	keepAliveProbes  = 9
)

type tcpOption struct{ name, value int }

// TuneTCP sets the options that package net gives a new connection. They fail only if
// the peer has gone, which a read will say.
func TuneTCP(fd int) {
	_ = syscall.SetsockoptInt(handle(fd), syscall.IPPROTO_TCP, syscall.TCP_NODELAY, 1)
	_ = turnOn(fd, syscall.SO_KEEPALIVE)
	for _, option := range keepAlive {
		_ = syscall.SetsockoptInt(handle(fd), syscall.IPPROTO_TCP, option.name, option.value)
	}
}

// SetV6Only says whether an IPv6 socket keeps away from IPv4.
func SetV6Only(fd int, only bool) {
	value := 0
	if only {
		value = 1
	}
	_ = syscall.SetsockoptInt(handle(fd), syscall.IPPROTO_IPV6, syscall.IPV6_V6ONLY, value) // OpenBSD has no choice
}

// StopLingering keeps Close from waiting for unsent bytes. With SO_LINGER, Linux waits even
// for a non-blocking socket, and Windows refuses to close it. The kernel still sends the
// bytes. A time of zero stays: that asks for a reset, and does not wait.
func StopLingering(fd int) {
	if lingers(fd) {
		_ = syscall.SetsockoptLinger(handle(fd), syscall.SOL_SOCKET, syscall.SO_LINGER, &syscall.Linger{}) // the close must go on
	}
}

func turnOn(fd, option int) error {
	return Named("setsockopt", syscall.SetsockoptInt(handle(fd), syscall.SOL_SOCKET, option, 1))
}
