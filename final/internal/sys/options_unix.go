//go:build unix

package sys

import (
	"runtime"

	"golang.org/x/sys/unix"
)

// TuneUDP sets the options that package net gives a new UDP socket. Its error is named.
func TuneUDP(fd, _ int) error { return turnOn(fd, unix.SO_BROADCAST) }

// AllowRebind lets a server that restarts bind its port before the old connections
// have expired. Its error is named.
func AllowRebind(fd int) error { return turnOn(fd, unix.SO_REUSEADDR) }

// SharePort lets several receivers of a multicast bind the same port. Its error is named.
func SharePort(fd int) error {
	if err := turnOn(fd, unix.SO_REUSEADDR); err != nil || runtime.GOOS == "linux" {
		return err
	}
	return turnOn(fd, unix.SO_REUSEPORT)
}

func lingers(fd int) bool {
	linger, err := unix.GetsockoptLinger(fd, unix.SOL_SOCKET, unix.SO_LINGER)
	return err == nil && linger.Onoff != 0 && linger.Linger != 0
}
