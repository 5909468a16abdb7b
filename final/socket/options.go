package socket

import "github.com/edo/edo/final/internal/sys"

// newSocket is a variable so that a test can pick the local port.
var newSocket = sys.Socket

// open returns a new socket, with the options that package net would give it.
func (k *kind) open(family int) (int, error) {
	socketType := sys.Stream
	if k.protocol == udp {
		socketType = sys.Datagram
	}
	fd, err := newSocket(family, socketType)
	if err != nil {
		return -1, sys.Named("socket", err)
	}
	if family == sys.Inet6 {
		sys.SetV6Only(fd, k.version == "6")
	}
	if k.protocol == udp {
		if err := sys.TuneUDP(fd, family); err != nil {
			sys.Close(fd)
			return -1, err
		}
	}
	return fd, nil
}

// allowReuse is for a server that restarts, or on UDP for the receivers of a multicast.
func (k *kind) allowReuse(fd int) error {
	if k.protocol == udp {
		return sys.SharePort(fd)
	}
	return sys.AllowRebind(fd)
}
