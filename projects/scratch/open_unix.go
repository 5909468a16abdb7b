//go:build unix

package scratch

// neverReported reports whether poll(2) would skip fd, and say nothing.
func neverReported(fd int) bool { return fd < 0 }
