package reactor

import (
	"math"
	"time"

	waker "github.com/edo/edo/chapters/03-waker"
)

// Ready is a set of directions in which a system call is worth trying.
type Ready uint8

// The two directions.
const (
	Readable Ready = 1 << iota
	Writable
)

// A Token names a socket in the reactor's table. The kernel keeps it for us,
// and hands it back with each of that socket's events.
type Token struct {
	Index      int32 // a place in the table
	Generation int32 // how many sockets used that place before
}

// An Event is the kernel's report that a socket has become ready.
type Event struct {
	Token Token
	Ready Ready
}

// milliseconds turns a Park timeout into what the kernel takes: -1 for
// Forever, or else whole milliseconds, rounded up so that a short wait does
// not become zero.
func milliseconds(timeout time.Duration) int {
	if timeout == waker.Forever {
		return -1
	}
	timeout = min(max(timeout, 0), math.MaxInt32*time.Millisecond)
	return int((timeout + time.Millisecond - 1) / time.Millisecond)
}

// multiplexer is all that the reactor asks of the operating system.
type multiplexer interface {
	add(fd int, token Token) error
	remove(fd int) error
	wait(timeout time.Duration) ([]Event, error)

	// rearm is called when fd would block in the given direction.
	rearm(fd int, direction Ready)
	// interrupt ends the wait that is under way, or else the next one.
	interrupt()
	close()
}
