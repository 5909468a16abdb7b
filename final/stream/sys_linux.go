package stream

import "golang.org/x/sys/unix"

// sendQueue returns how many bytes a socket's peer has not taken yet, or 0.
func sendQueue(fd int) int {
	n, _ := unix.IoctlGetUint32(fd, unix.SIOCOUTQ)
	return int(n)
}
