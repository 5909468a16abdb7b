//go:build unix

package scratch

import "golang.org/x/sys/unix"

func openPipe() (reading, writing int, err error) {
	var ends [2]int
	err = unix.Pipe(ends[:])
	return ends[0], ends[1], err
}

// neverReported reports whether poll(2) would skip fd, and say nothing.
func neverReported(fd int) bool { return fd < 0 }
