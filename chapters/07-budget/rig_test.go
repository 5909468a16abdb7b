package budget

import (
	"net"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	future "github.com/edo/edo/chapters/01-future"
	waker "github.com/edo/edo/chapters/03-waker"
	reactor "github.com/edo/edo/chapters/04-reactor"
	timer "github.com/edo/edo/chapters/05-timer"
	"github.com/edo/edo/internal/kit/harness"
	"github.com/edo/edo/internal/kit/rawsock"
	"github.com/edo/edo/internal/kit/socktest"
)

// A rig is a Runtime with real sockets and no threads. Tasks and blocking jobs
// move only when the test moves them.
type rig struct {
	*Runtime
	t        *testing.T
	executor *waker.Executor
	listener *reactor.Listener
}

type handCranked struct{ *waker.Executor }

func (handCranked) Close() {}

func newRig(t *testing.T) *rig {
	sockets, err := reactor.New()
	require.NoError(t, err)
	t.Cleanup(sockets.Close)
	listener, err := sockets.Listen("127.0.0.1:0")
	require.NoError(t, err)
	t.Cleanup(listener.Close)

	timers := timer.NewDriver(sockets, new(timer.Wheel))
	e := waker.NewExecutor(timers)
	rt := &Runtime{Reactor: sockets, Timers: timers, Scheduler: handCranked{e}, Pool: busyPool()}
	return &rig{Runtime: rt, t: t, executor: e, listener: listener}
}

// busyPool returns a pool whose one thread seems to be taken, so jobs only queue.
func busyPool() *Pool { return &Pool{limit: 1, threads: 1} }

// settle delivers the events that are ready, and runs tasks until none is queued.
func (r *rig) settle() {
	r.t.Helper()
	const spinning = "A task spends its whole budget in every poll, and gets nowhere.\nA Read or Accept that has failed will fail again at once: does the loop end on its error?"
	r.Timers.Park(0)
	for polls := 0; r.executor.RunNext(); polls++ {
		switch polls {
		case 8: // where system calls are slow, the watchdog ends the test first
			harness.IfStuck(spinning)
			defer harness.IfStuck("")
		case 1000:
			r.t.Fatal(spinning)
		}
	}
}

// patience is how often a rig waits for the kernel, a millisecond at most each
// time. It is a count and not a deadline, so a busy machine does not use it up.
const patience = 1500

// until runs the rig until done says so. stuck is the failure message if it
// never does.
func (r *rig) until(stuck string, done func() bool) {
	r.t.Helper()
	defer harness.IfStuck("")
	for range patience {
		harness.IfStuck(stuck)
		if r.settle(); done() {
			return
		}
		r.Timers.Park(time.Millisecond)
	}
	r.t.Fatal(stuck)
}

// A run is a task on a rig, whose budget the test sets and reads.
type run[T any] struct {
	*waker.Oneshot[T]
	spent  int             // units, in all its polls
	latest *future.Context // of its latest poll
}

func start[T any](r *rig, f future.Future[T]) *run[T] {
	task := new(run[T])
	task.Oneshot = waker.Spawn(r.Scheduler, nil, future.Func[T](func(cx *future.Context) future.Poll[T] {
		left := PerPoll
		defer func() { task.spent += PerPoll - left }()
		task.latest = remaining.With(cx, &left)
		return f.Poll(task.latest)
	}))
	r.t.Cleanup(func() { future.Drop(f) })
	return task
}

// finish runs f as a task, and returns its value and what it spent.
func finish[T any](r *rig, name string, f future.Future[T]) (value T, spent int) {
	r.t.Helper()
	task := start(r, f)
	r.until(name+" never finished, though it had all that it needed.", task.Sent)
	return task.Wait(), task.spent
}

// A client is the far end of a connection to the rig's listener.
type client struct {
	*net.TCPConn
	t      *testing.T
	raw    syscall.RawConn
	heard  []byte
	hungUp bool // the server has closed its side
}

func (r *rig) dial() *client {
	conn, err := net.Dial("tcp", r.listener.Addr())
	require.NoError(r.t, err)
	r.t.Cleanup(func() { conn.Close() })
	c := &client{TCPConn: conn.(*net.TCPConn), t: r.t}
	c.raw, err = c.SyscallConn()
	require.NoError(r.t, err)
	return c
}

// connect returns both ends of a new connection.
func (r *rig) connect() (*reactor.Conn, *client) {
	c := r.dial()
	accepted, _ := finish(r, "Chapter 4's Accept", r.listener.Accept())
	require.NoError(r.t, accepted.Err)
	r.t.Cleanup(accepted.Value.Close)
	return accepted.Value, c
}

func (c *client) say(text string) {
	_, err := c.Write([]byte(text))
	require.NoError(c.t, err)
}

// listen takes in whatever has arrived, without waiting, and returns how many
// bytes the client has heard in all.
func (c *client) listen() int {
	require.NoError(c.t, c.raw.Control(func(fd uintptr) {
		buffer := make([]byte, 64<<10)
		for !c.hungUp && socktest.Readable(int(fd)) {
			n, _ := rawsock.Read(int(fd), buffer)
			c.heard, c.hungUp = append(c.heard, buffer[:max(n, 0)]...), n <= 0
		}
	}))
	return len(c.heard)
}

// exchange has c say text, and checks that just that comes back.
func (r *rig) exchange(c *client, text, stuck string) {
	r.t.Helper()
	c.heard = nil
	c.say(text)
	r.until(stuck, func() bool { return c.listen() >= len(text) || c.hungUp })
	require.False(r.t, c.hungUp, "The server hung up on a client that was still talking.")
	require.LessOrEqual(r.t, len(c.heard), len(text), "More came back than was sent. Write only the part of the buffer that Read filled.")
	require.Equal(r.t, text, string(c.heard), "What came back is not what was sent.")
}
