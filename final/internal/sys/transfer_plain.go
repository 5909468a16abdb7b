//go:build unix && (!linux || !(amd64 || arm64) || race)

package sys

import "golang.org/x/sys/unix"

// Unlike raw calls, these tell the race detector that a write comes before its read.

// Read reads from a socket.
func Read(fd int, buf []byte) (int, error) { return unix.Read(fd, buf) }

// Write writes to a socket.
func Write(fd int, buf []byte) (int, error) { return unix.Write(fd, buf) }
