package console

import (
	"errors"

	"golang.org/x/sys/windows"
)

// Windows says that the network is down if the path's folder is missing.
func nobodyListens(err error) bool {
	return errors.Is(err, windows.WSAECONNREFUSED) || errors.Is(err, windows.WSAENETDOWN)
}

func forbidden(err error) bool { return errors.Is(err, windows.WSAEACCES) }

func noUnixSockets(err error) bool { return errors.Is(err, windows.WSAEAFNOSUPPORT) }
