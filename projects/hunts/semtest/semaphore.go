//edo:supplied

package semtest

import future "github.com/edo/edo/chapters/01-future"

// A Semaphore has a number of permits, which tasks take and give back. Any
// thread may call its methods. It promises:
//
//  1. No more permits are held at once than it was made with.
//  2. No permit is lost. If one is not held, and no other future is waiting, a
//     new Acquire is Ready at its first poll.
//  3. Nobody sleeps beside a permit. Once every call has returned, if a permit is
//     not held and futures are waiting, then one of them at least has been woken,
//     through the waker of its latest poll.
//
// It does not promise who is served first, or that a future which is woken will
// then be Ready.
type Semaphore interface {
	// Acquire returns a future that is Ready when its caller holds a permit. It is
	// waiting from its first Pending until it is Ready or dropped. A future that
	// is dropped before it is Ready holds nothing.
	Acquire() future.Future[struct{}]

	// Release gives back a permit that the caller holds.
	Release()
}
