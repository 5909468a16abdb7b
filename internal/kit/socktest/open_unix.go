//go:build unix

package socktest

import "golang.org/x/sys/unix"

// ECONNREFUSED is the error of a connect to a port on which nobody listens.
const ECONNREFUSED = unix.ECONNREFUSED

// Open lists the process's descriptors, so that a test can see one that has leaked.
func Open() (open []int) {
	for fd := range 256 {
		if _, err := unix.FcntlInt(uintptr(fd), unix.F_GETFD, 0); err == nil {
			open = append(open, fd)
		}
	}
	return open
}
