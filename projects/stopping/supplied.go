//edo:supplied

// Package stopping adds to the runtime the ways to give up: on one of two
// futures, on a channel, on a task, on a connection and on a whole server.
//
// Three rules hold everywhere in it:
//
//   - A future that answers Pending wakes the waker of its latest poll when it
//     can go on. It does not wake it again and again while nothing happens.
//   - Dropping a future is harmless before its first poll, after Ready, and a
//     second time.
//   - A waker, and the Poll or Drop of a caller's future or value, may run any
//     code, even code that calls this package.
//
// Take locks and atomics from internal/kit/sync and internal/kit/atomic.
package stopping

import (
	"errors"
	"time"

	future "github.com/edo/edo/chapters/01-future"
	waker "github.com/edo/edo/chapters/03-waker"
	timer "github.com/edo/edo/chapters/05-timer"
)

var (
	// ErrClosed means that nothing more can be sent, or that nothing more will come.
	ErrClosed = errors.New("the channel is closed")

	// ErrCanceled is the result of a task that was aborted before it finished.
	ErrCanceled = errors.New("the task was aborted")
)

// Either is the value of a Select: Left if IsLeft, and otherwise Right.
type Either[L, R any] struct {
	IsLeft bool
	Left   L
	Right  R
}

// DropValue gives up on a value that nobody will receive, by calling its Drop
// method if it has one. Unlike a future, a value must never be dropped twice.
func DropValue[T any](v T) {
	if holder, ok := any(v).(interface{ Drop() }); ok {
		holder.Drop()
	}
}

// A Conn is a connection, such as a *reactor.Conn.
type Conn interface{ Close() }

// A Listener is where connections come from, such as a *reactor.Listener.
// Closing it twice is harmless.
type Listener[C Conn] interface {
	Accept() future.Future[future.Result[C]]
	Close()
}

// A Server is what Serve needs.
type Server[C Conn] struct {
	Scheduler waker.Scheduler
	Timers    *timer.Driver
	Listener  Listener[C]

	// Handle returns the work for one connection. That work does not close it.
	Handle func(conn C) future.Future[struct{}]

	Stop  *Token        // canceled to begin the shutdown
	Grace time.Duration // how long work may go on after that
}
