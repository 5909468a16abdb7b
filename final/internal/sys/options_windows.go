package sys

import (
	"unsafe"

	"golang.org/x/sys/windows"
)

// TuneUDP sets the options that package net gives a new UDP socket. Its error is named.
func TuneUDP(fd, family int) error {
	// When a datagram does not arrive, Windows fails the socket's next read. So one
	// client that has gone would disturb a server.
	_ = ioctl(fd, windows.SIO_UDP_CONNRESET, uint32(0))
	_ = ioctl(fd, windows.SIO_UDP_NETRESET, uint32(0)) // Wine lacks it
	if family == Inet6 {
		return nil
	}
	return turnOn(fd, windows.SO_BROADCAST)
}

// AllowRebind has nothing to do: old connections do not keep a port from being bound.
// Here SO_REUSEADDR would let fd take a port on which another socket is listening.
func AllowRebind(int) error { return nil }

// SharePort lets several receivers of a multicast bind the same port. Its error is named.
func SharePort(fd int) error { return turnOn(fd, windows.SO_REUSEADDR) }

func lingers(fd int) bool {
	var linger struct{ on, seconds uint16 }
	size := int32(unsafe.Sizeof(linger))
	err := windows.Getsockopt(windows.Handle(fd), windows.SOL_SOCKET, windows.SO_LINGER, (*byte)(unsafe.Pointer(&linger)), &size)
	return err == nil && linger.on != 0 && linger.seconds != 0
}

// refuseAtOnce keeps a connection from being tried again after a refusal. Windows
// would take two seconds to report that nothing listens.
func refuseAtOnce(fd int) {
	const sioTCPInitialRTO, usualTime, noRetries = 0x98000011, 0xffff, 0xfe
	_ = ioctl(fd, sioTCPInitialRTO, struct { // it only saves time
		roundTrip uint16
		retries   uint8
	}{usualTime, noRetries})
}

func ioctl[T any](fd int, code uint32, setting T) error {
	var returned uint32
	return windows.WSAIoctl(windows.Handle(fd), code, (*byte)(unsafe.Pointer(&setting)), uint32(unsafe.Sizeof(setting)), nil, 0, &returned, nil, 0)
}
