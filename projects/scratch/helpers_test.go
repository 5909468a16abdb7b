package scratch_test

import (
	"runtime"
	"testing"
	"weak"

	"github.com/stretchr/testify/require"

	future "github.com/edo/edo/chapters/01-future"
	"github.com/edo/edo/internal/kit/harness"
	"github.com/edo/edo/internal/kit/rawsock"
	"github.com/edo/edo/projects/scratch"
)

// No test here has a time limit of its own. It says what a hang would mean, and
// waits for an event. The harness ends a test that is really stuck.

type (
	poll = future.Poll[struct{}]
	task = future.Func[struct{}]
)

func ready() poll   { return future.Ready(struct{}{}) }
func pending() poll { return future.Pending[struct{}]() }

// await receives from c. meaning says what is wrong if nothing ever comes.
func await[T any](c <-chan T, meaning string) T {
	harness.IfStuck(meaning)
	defer harness.IfStuck("")
	return <-c
}

// once returns a task that calls f and is Ready.
func once(f func(cx *future.Context)) task {
	return func(cx *future.Context) poll {
		f(cx)
		return ready()
	}
}

// inTask calls f in a new task, and waits until it has returned.
func inTask(rt scratch.Runtime, f func(cx *future.Context)) {
	done := make(chan struct{})
	rt.Spawn(nil, once(func(cx *future.Context) {
		f(cx)
		close(done)
	}))
	await(done, "a task was spawned from outside the runtime, and was never polled to its end")
}

// flush gives a runtime with one worker the time to poll whatever it has queued.
func flush(rt scratch.Runtime) {
	for range 3 {
		inTask(rt, func(*future.Context) {})
	}
}

// start runs f as a task. It returns after the first poll, with a channel for f's value.
func start[T any](rt scratch.Runtime, f future.Future[T]) <-chan T {
	value, polled := make(chan T, 1), make(chan struct{}, 1)
	rt.Spawn(nil, task(func(cx *future.Context) poll {
		defer signal(polled)
		v, ok := f.Poll(cx).Get()
		if !ok {
			return pending()
		}
		value <- v
		return ready()
	}))
	await(polled, "a task was spawned from outside the runtime, and its first poll never came or never returned")
	return value
}

// signal puts a value in c, unless one is there already.
func signal(c chan<- struct{}) {
	select {
	case c <- struct{}{}:
	default:
	}
}

// A bell is a waker that a test can wait for.
type bell struct{ rung chan struct{} }

func newBell() *bell  { return &bell{make(chan struct{}, 1)} }
func (b *bell) Wake() { signal(b.rung) }

// pollWith polls f once, inside a task, with w as its waker.
func pollWith[T any](rt scratch.Runtime, f future.Future[T], w future.Waker) (ok bool) {
	inTask(rt, func(cx *future.Context) { _, ok = f.Poll(cx.WithWaker(w)).Get() })
	return ok
}

// awaitCollected returns when at most `most` of the values are still in memory.
func awaitCollected[T any](values []weak.Pointer[T], most int, meaning string) {
	harness.IfStuck(meaning)
	defer harness.IfStuck("")
	for {
		runtime.GC()
		left := 0
		for _, v := range values {
			if v.Value() != nil {
				left++
			}
		}
		if left <= most {
			return
		}
		pause()
	}
}

func send(t *testing.T, fd int) {
	_, err := rawsock.Write(fd, []byte("x"))
	require.NoError(t, err)
}

// soon reports whether fd has the event, once the bytes that are on their way have arrived.
func soon(fd int, event int16) bool {
	n, _ := rawsock.Poll([]rawsock.PollFd{rawsock.Entry(fd, event)}, transit)
	return n > 0
}

// fill writes to fd until there is no room.
func fill(t *testing.T, fd int) {
	for block := make([]byte, 64<<10); ; {
		if _, err := rawsock.Write(fd, block); err != nil {
			require.ErrorIs(t, err, rawsock.EAGAIN)
			if !soon(fd, rawsock.POLLOUT) {
				return
			}
		}
	}
}

// drain reads all that has been sent to fd.
func drain(t *testing.T, fd int) {
	for block := make([]byte, 64<<10); ; {
		if n, err := rawsock.Read(fd, block); n <= 0 {
			require.ErrorIs(t, err, rawsock.EAGAIN)
			if !soon(fd, rawsock.POLLIN) {
				return
			}
		}
	}
}
