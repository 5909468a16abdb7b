package pipe

import "golang.org/x/sys/unix"

// maxTransfer is the most that one system call is asked to move. No pipe holds more,
// and some kernels refuse a larger request.
const maxTransfer = 1 << 30

func sysRead(fd int, buf []byte) (int, error) {
	return unix.Read(fd, buf[:min(len(buf), maxTransfer)])
}

func sysWrite(fd int, buf []byte) (int, error) {
	return unix.Write(fd, buf[:min(len(buf), maxTransfer)])
}

func nonBlocking(fd uintptr) bool {
	flags, err := unix.FcntlInt(fd, unix.F_GETFL, 0)
	return err == nil && flags&unix.O_NONBLOCK != 0
}
