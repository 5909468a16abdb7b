//go:build unix

package trace

import (
	"os"
	"syscall"

	"golang.org/x/sys/unix"
)

const (
	maxPath    = len(unix.RawSockaddrUnix{}.Path) - 1
	errRefused = unix.ECONNREFUSED
)

func bind(path string) (*os.File, error) {
	syscall.ForkLock.RLock()
	fd, err := unix.Socket(unix.AF_UNIX, unix.SOCK_STREAM, 0)
	if err == nil {
		unix.CloseOnExec(fd)
	}
	syscall.ForkLock.RUnlock()
	if err != nil {
		return nil, err
	}
	if err := unix.Bind(fd, &unix.SockaddrUnix{Name: path}); err != nil {
		unix.Close(fd)
		return nil, err
	}
	return os.NewFile(uintptr(fd), path), nil
}

func listen(socket *os.File) error { return unix.Listen(int(socket.Fd()), unix.SOMAXCONN) }

func makePrivate(path string) error { return os.Chmod(path, 0o600) }
