package budget

import (
	"bytes"
	"io"
	"net"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	future "github.com/edo/edo/chapters/01-future"
	waker "github.com/edo/edo/chapters/03-waker"
	"github.com/edo/edo/internal/kit/harness"
	"github.com/edo/edo/internal/kit/socktest"
)

// serverOn returns a server on the rig, and what it has logged.
func serverOn(r *rig) (*Server, *[]int) {
	var logged []int
	return &Server{Runtime: r.Runtime, IdleLimit: time.Hour, Log: func(echoed int) { logged = append(logged, echoed) }}, &logged
}

// leave has c close its side, and waits for the server to close the other.
func (r *rig) leave(c *client) {
	r.t.Helper()
	require.NoError(r.t, c.CloseWrite())
	r.until("A client has left, and its connection is still open. Close conn as soon as echo returns, before waiting for the log.", func() bool {
		c.listen()
		return c.hungUp
	})
}

// runJob plays a thread of the pool, for the one job that must be waiting.
func (r *rig) runJob() {
	r.t.Helper()
	require.Equal(r.t, 1, r.Pool.jobs.Len(), "There must be one job in the pool: the call of s.Log, by the task that holds s.logging.")
	job, _ := r.Pool.jobs.Pop()
	job()
	r.settle()
}

// queueFor makes a new waiter for m, and returns its waker.
func queueFor(m *Mutex) *witness {
	w := new(witness)
	m.Lock().Poll(future.NewContext(w))
	return w
}

func TestStep7_13_HandleLogsOnThePoolUnderTheLock(t *testing.T) {
	harness.Run(t, func(t *testing.T) {
		r := newRig(t)
		s, logged := serverOn(r)
		conn, c := r.connect()
		task := start(r, s.handle(conn))
		r.exchange(c, "hello", unanswered)
		require.False(t, s.logging.locked, "handle holds s.logging while it echoes, so clients would be served one at a time.")

		r.leave(c)
		require.Empty(t, *logged, "s.Log was called on the worker. It may block, so it belongs on the pool.")
		require.True(t, s.logging.locked, "s.logging is not held while the call of s.Log is running, so two could overlap. Await the lock, and await the job before you unlock.")
		require.False(t, task.Sent(), "handle finished before s.Log had run.")

		next := queueFor(&s.logging)
		r.runJob()
		require.Equal(t, []int{5}, *logged, "s.Log must be called once, with what echo returned.")
		require.True(t, task.Sent(), "s.Log has returned, and handle has not finished.")
		require.Equal(t, 1, next.wakes, "handle finished with s.logging still locked. No other connection would ever be logged.")
		require.True(t, next.from != nil, "Unlock was given nil, so the next owner would go to the global queue. Unlock in the task, not in the job, and pass co.Context().")
		require.True(t, next.from == task.latest, "Unlock was not given the Context of the current poll. One from before an Await may name another worker.\nA defer evaluates its arguments at once: ask for co.Context() at the moment that you unlock.")
	})
}

func TestStep7_13_HandleWaitsItsTurnToLog(t *testing.T) {
	harness.Run(t, func(t *testing.T) {
		r := newRig(t)
		s, logged := serverOn(r)
		s.logging.locked = true
		conn, c := r.connect()
		start(r, s.handle(conn))
		r.leave(c)
		require.Zero(t, r.Pool.jobs.Len(), "The job was submitted while another task held s.logging. SpawnBlocking starts the call at once, so take the lock first.")

		s.logging.Unlock(nil)
		r.settle()
		r.runJob()
		require.Equal(t, []int{0}, *logged, "A client that sent nothing is logged too.")
	})
}

func TestStep7_13_ServeGivesEachClientATask(t *testing.T) {
	harness.Run(t, func(t *testing.T) {
		r := newRig(t)
		s, _ := serverOn(r)
		serve := start(r, s.Serve(r.listener))
		first := r.dial()
		r.exchange(first, "one", unanswered+"\nIs the future from handle spawned? By itself it does nothing.")
		require.Equal(t, 1, serve.spent, "Serve's own task must spend one unit for each client, on the charged Accept. The echoing belongs in another task.")
		r.exchange(r.dial(), "two", "A second client is not served while the first is connected. Serve must spawn a task and go straight back to Accept.")

		r.leave(first)
		next := queueFor(&s.logging)
		r.runJob()
		_, limited := remaining.From(next.from)
		require.True(t, limited, "A connection's task has no budget. Start it with this chapter's Spawn, which wraps it in Budgeted.")

		require.False(t, serve.Sent(), "Serve ended while its listener was open.")
		r.listener.Close()
		r.until("The listener was closed, and Serve did not end.", serve.Sent)
		require.ErrorIs(t, serve.Wait(), net.ErrClosed, "Serve must end with Accept's error.")
	})
}

func TestStep7_13_ServeEndsOnAnyError(t *testing.T) {
	harness.Run(t, func(t *testing.T) {
		r := newRig(t)
		s, _ := serverOn(r)
		// Accept fails on anything that is not a listening socket.
		*descriptor(r.listener), _ = socktest.Pair(t)
		r.Reactor.RaiseFalseAlarm()
		err, _ := finish(r, "Serve, whose Accept failed,", s.Serve(r.listener))
		require.ErrorIs(t, err, socktest.EINVAL, "Serve must end with the first error from Accept, whatever it is.")
	})
}

// A spawnWatcher calls onSpawn the first time that each task is scheduled.
type spawnWatcher struct {
	Scheduler
	seen    map[*waker.Task]bool
	onSpawn func(from *future.Context)
}

func (w *spawnWatcher) Schedule(t *waker.Task, from *future.Context) {
	if !w.seen[t] && w.onSpawn != nil {
		w.onSpawn(from)
	}
	w.seen[t] = true
	w.Scheduler.Schedule(t, from)
}

func TestStep7_13_ServeSpawnsFromThePollUnderWay(t *testing.T) {
	harness.Run(t, func(t *testing.T) {
		r := newRig(t)
		watcher := &spawnWatcher{Scheduler: r.Scheduler, seen: map[*waker.Task]bool{}}
		r.Scheduler = watcher
		s, _ := serverOn(r)
		serve := start(r, s.Serve(r.listener))
		var given, current *future.Context
		watcher.onSpawn = func(from *future.Context) { given, current = from, serve.latest }
		for range 2 {
			r.settle() // Accept is Pending, so the client comes in a later poll
			r.exchange(r.dial(), "hello", unanswered)
			require.True(t, given != nil, "Spawn was given nil, so every new task would go to the global queue. Serve is inside a poll: pass co.Context().")
			require.True(t, given == current, "Spawn was given the Context of an earlier poll. That may name another worker, whose LIFO slot is not yours to touch,\nand a client would be lost. Ask for co.Context() after each Accept, at the moment that you spawn.")
		}
	})
}

func TestStep7_13_AllSevenChaptersServeACrowd(t *testing.T) {
	harness.Run(t, func(t *testing.T) {
		harness.IfStuck("On four real workers, some client was never served or logged. Run this test with -race: tasks may share something that they should not.\nIf that finds nothing, run edo check, because the fault may be in an earlier chapter.")
		rt, err := NewRuntime(4)
		require.NoError(t, err)
		listener, err := rt.Reactor.Listen("127.0.0.1:0")
		require.NoError(t, err)

		const clients = 20
		logged := make(chan int, clients)
		s := &Server{Runtime: rt, IdleLimit: time.Hour, Log: func(echoed int) { logged <- echoed }}
		serve := Spawn(rt, nil, s.Serve(listener))

		conns := make([]net.Conn, clients)
		message := func(i int) []byte { return bytes.Repeat([]byte{byte('a' + i)}, 5000) }
		for i := range conns {
			conns[i], err = net.Dial("tcp", listener.Addr())
			require.NoError(t, err)
			_, err = conns[i].Write(message(i))
			require.NoError(t, err)
		}
		for i, conn := range conns {
			reply := make([]byte, 5000)
			_, err := io.ReadFull(conn, reply)
			require.NoError(t, err, "The server hung up on client %d.", i)
			require.True(t, bytes.Equal(message(i), reply), "Client %d got bytes that it did not send. Does each connection have a buffer of its own?", i)
			conn.Close()
		}
		for range clients {
			require.Equal(t, 5000, <-logged, "Each client sent 5,000 bytes, and the log must say so.")
		}
		listener.Close()
		require.ErrorIs(t, serve.Wait(), net.ErrClosed, "Serve must end with Accept's error.")
		rt.Close()
	})
}
