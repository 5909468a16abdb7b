//edo:supplied

package scratch

import (
	"time"

	future "github.com/edo/edo/chapters/01-future"
)

// A Runtime runs tasks on a fixed number of workers. The numbers in these
// comments are the stages that test each promise. Every method may be called
// from any goroutine, also from inside a task.
//
// An idle runtime uses no CPU (2). With no sleep to wait for, it waits with no
// time limit. In its whole life it starts at most four goroutines besides its
// workers, however many tasks, sleeps and descriptors it has (1, 3, 4).
//
// Sleep, Readable and Writable return leaf futures. Only this runtime's tasks
// poll them, but the waker may be any waker, and may change between polls: the
// latest one is woken. Each has a Drop method, as [future.Drop] describes, that
// any goroutine may call. After Ready or Drop, the runtime holds neither the
// waker nor any other memory for that wait (3, 4).
type Runtime interface {
	// Spawn makes f a task, and returns without polling it. cx is the Context of
	// the poll that calls Spawn, which may be another runtime's, or else nil.
	//
	// (1) A worker polls f once. After that, each wake is followed by a poll
	// that begins after the wake began, and there is no poll without a wake.
	// Many wakes before a poll begins bring only that one poll. Two polls of f
	// never overlap, and there is none after Ready.
	//
	// (5) No more polls run at once than there are workers. A poll may block its
	// worker for any length of time. While another worker is free, that holds up
	// no other task, sleep or descriptor.
	//
	// (6) No task starves. On one worker with at most four unfinished tasks, a
	// task that is spawned or woken is polled within 1,000 polls of the others.
	// A sleep that is due, or a descriptor that is ready, has its waker woken
	// within 1,000 polls too, unless a goroutine that is not a worker does that.
	Spawn(cx *future.Context, f future.Future[struct{}])

	// Sleep returns a future that is Ready once d has passed, and never before
	// (3). The time may count from this call or from the first poll. Any d is
	// allowed, from negative to the largest.
	Sleep(d time.Duration) future.Future[struct{}]

	// Readable returns a future that is Ready, with nil, once a read of fd would
	// not block: there is data, or the peer has hung up (4). If fd is not open,
	// it is Ready with an error.
	//
	// fd is a socket or a pipe. On Windows it is always a socket, as package
	// winsock gives it. It stays the caller's: the runtime never reads, writes or
	// closes it. It has at most one Readable and one Writable at a time.
	// When both are Ready or dropped, the caller may close fd without telling the
	// runtime. The peer then sees the hang-up, and the system may give that number
	// to a new descriptor.
	Readable(fd int) future.Future[error]

	// Writable is Readable for a write: there is room, or the peer has hung up (4).
	Writable(fd int) future.Future[error]

	// Spend takes one unit from the budget of the task that cx is polling (6). A
	// leaf future calls it before it does work. If it returns false, the task has
	// been woken, and the leaf must return Pending.
	//
	// Each poll of a task starts with a full budget, of 16 to 256 units. The
	// runtime's own leaves cannot be Ready more than 256 times in a poll either.
	Spend(cx *future.Context) bool

	// Close stops the runtime (7). It waits for the polls that are running, and
	// then drops each unfinished task exactly once. A task's Drop may wake, spawn
	// and drop other futures. The runtime's goroutines end, and when Close returns
	// its own descriptors are closed. It is never called from inside a task.
	//
	// After Close, Spawn drops its future at once, and a wake or another Close
	// does nothing. The runtime does not keep a finished task until Close.
	Close()
}
