package stopping

import (
	"errors"
	"net/netip"

	"golang.org/x/sys/windows"

	"github.com/edo/edo/internal/kit/winsock"
)

func connect(fd int, to netip.AddrPort) error {
	if err := winsock.SetNonblock(fd, true); err != nil {
		return err
	}
	err := windows.Connect(windows.Handle(fd), &windows.SockaddrInet4{Addr: to.Addr().As4(), Port: int(to.Port())})
	if errors.Is(err, winsock.WSAEWOULDBLOCK) {
		return nil // the kernel goes on by itself
	}
	return err
}

// connectResult says how the connect has ended, or winsock.WSAEWOULDBLOCK if it has not.
func connectResult(fd int) error {
	// Getpeername cannot tell: on Windows it works as soon as the connect has begun.
	ended, err := winsock.Poll([]winsock.PollFd{{Fd: windows.Handle(fd), Events: winsock.POLLOUT}}, 0)
	if err != nil {
		return err
	}
	if ended == 0 {
		return winsock.WSAEWOULDBLOCK
	}
	errno, err := windows.GetsockoptInt(windows.Handle(fd), windows.SOL_SOCKET, winsock.SO_ERROR)
	if errno != 0 {
		return windows.Errno(errno)
	}
	return err
}
