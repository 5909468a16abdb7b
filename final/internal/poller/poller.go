// Package poller is the thin layer over the operating system's way of waiting on
// many descriptors at once.
//
// A build has one back end: epoll on Linux, kqueue on macOS and FreeBSD, and an I/O
// completion port on Windows. Any other Unix has poll(2), as every Unix does with the
// build tag edo_poll. Each defines a Poller with the methods of backEnd.
package poller

import (
	"math"
	"time"
)

// A backEnd may be used from any goroutine, but Wait from only one at a time, and
// nothing during or after Close. An event may be a false alarm.
type backEnd interface {
	// Add begins to watch fd. Its events carry token.
	Add(fd int, token Token) error
	// Rearm asks for an event when fd, which was found not to be ready, becomes so.
	Rearm(fd int, interest Ready)
	// Remove must come before fd is closed. Events for it may still be on their way.
	Remove(fd int)
	// Wait blocks until there are events, or Interrupt, or the timeout, which may be
	// wake.Forever. It may return early. The slice is valid until the next Wait. A
	// back end that keeps events in order returns at most room, and keeps the rest.
	Wait(timeout time.Duration, room int) ([]Event, error)
	// Interrupt ends the present Wait or, if there is none, the next.
	Interrupt()
	Close()
}

var _ backEnd = (*Poller)(nil)

// A Token names a descriptor's record. It is not a pointer, because the collector
// cannot see into the kernel.
type Token struct{ Index, Generation int32 }

// Ready is a set of things that a descriptor is ready for.
type Ready uint8

const (
	Read   Ready = 1 << iota
	Write        // an error or a hang-up makes a descriptor ready for both
	Hangup       // the stream has ended, or will after the bytes that are waiting
	Urgent       // TCP's urgent data may have come: a read stops at it, though more is waiting
)

// An Event says that a descriptor may have become ready.
type Event struct {
	Token Token
	Ready Ready
}

// longestWait is about 25 days. Most kernels count milliseconds in 32 bits, and macOS
// refuses 69 years.
const longestWait = math.MaxInt32 * time.Millisecond
