package scratch

import (
	"golang.org/x/sys/windows"

	"github.com/edo/edo/internal/kit/winsock"
)

// openPipe returns a pair of sockets, because WSAPoll takes nothing else.
func openPipe() (reading, writing int, err error) { return winsock.Pair() }

// neverReported reports whether fd is not an open socket. WSAPoll marks such an
// entry with POLLNVAL, but may go on waiting for the others.
func neverReported(fd int) bool {
	_, err := windows.GetsockoptInt(windows.Handle(fd), windows.SOL_SOCKET, winsock.SO_TYPE)
	return err != nil
}
