//go:build linux && (amd64 || arm64) && !race

package sys

import (
	"syscall"
	"unsafe"
)

// A socket of ours never blocks, so these need not tell Go's scheduler that they are
// in the kernel. And recv and send skip the file layer that read and write go through.

// Read reads from a socket.
func Read(fd int, buf []byte) (int, error) { return transfer(syscall.SYS_RECVFROM, fd, buf, 0) }

// Write writes to a socket.
func Write(fd int, buf []byte) (int, error) {
	return transfer(syscall.SYS_SENDTO, fd, buf, syscall.MSG_NOSIGNAL)
}

func transfer(call uintptr, fd int, buf []byte, flags uintptr) (int, error) {
	n, _, errno := syscall.RawSyscall6(call, uintptr(fd), uintptr(unsafe.Pointer(unsafe.SliceData(buf))), uintptr(len(buf)), flags, 0, 0)
	if errno != 0 {
		return 0, errno
	}
	return int(n), nil
}
