//go:build unix

package stopping

import "golang.org/x/sys/unix"

//edo:wrong stopping.5 no-error-is-connected "After a false alarm Dial is Ready"
func connectResult(fd int) error {
	errno, err := unix.GetsockoptInt(fd, unix.SOL_SOCKET, unix.SO_ERROR)
	if err == nil && errno != 0 {
		return unix.Errno(errno)
	}
	return err
}
