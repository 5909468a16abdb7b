package stopping_test

import (
	"errors"
	"io"
	"net"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	future "github.com/edo/edo/chapters/01-future"
	executor "github.com/edo/edo/chapters/02-executor"
	waker "github.com/edo/edo/chapters/03-waker"
	reactor "github.com/edo/edo/chapters/04-reactor"
	timer "github.com/edo/edo/chapters/05-timer"
	budget "github.com/edo/edo/chapters/07-budget"
	"github.com/edo/edo/internal/kit/harness"
	"github.com/edo/edo/projects/stopping"
)

const (
	grace   = 10 * time.Second
	forever = 1000 * time.Hour
)

// A client is a pretend connection, whose work is a sleep.
type client struct {
	work              time.Duration
	working, served   bool
	closes            int
	closedWhileInWork bool
}

func (c *client) Close() {
	c.closes++
	c.closedWhileInWork = c.closedWhileInWork || c.working
}

// A door is a pretend listener.
type door struct {
	queue    executor.Queue[*client]
	accepted int
	onAccept func()
	err      error
	closed   bool
	acceptor waker.Slot
}

func (d *door) Accept() future.Future[future.Result[*client]] {
	return future.Func[future.Result[*client]](func(cx *future.Context) future.Poll[future.Result[*client]] {
		if d.err != nil {
			return future.Ready(future.Result[*client]{Err: d.err})
		}
		c, ok := d.queue.Pop()
		if !ok {
			d.acceptor.Register(cx.Waker())
			return future.Pending[future.Result[*client]]()
		}
		if d.accepted++; d.onAccept != nil {
			d.onAccept()
		}
		return future.Ready(future.Result[*client]{Value: c})
	})
}

func (d *door) fail(err error) {
	d.err = err
	d.acceptor.Wake(nil)
}

func (d *door) Close() {
	d.closed = true
	d.fail(net.ErrClosed)
}

// A shop is a Server on one thread and the virtual clock.
type shop struct {
	stopping.Server[*client]
	t      *testing.T
	door   door
	queue  runQueue
	timers timer.Wheel
	open   int // tasks that have begun their work, and not ended it

	result    *future.Result[int] // nil until Serve is Ready
	openAtEnd int
}

func newShop(t *testing.T) *shop {
	s := &shop{t: t}
	s.Server = stopping.Server[*client]{
		Scheduler: &s.queue,
		Timers:    timer.NewDriver(waker.NewCondParker(), &s.timers),
		Listener:  &s.door,
		Handle:    s.handle,
		Stop:      stopping.NewToken(),
		Grace:     grace,
	}
	return s
}

func (s *shop) handle(c *client) future.Future[struct{}] {
	return executor.Async(func(co *executor.Co) struct{} {
		c.working = true
		s.open++
		defer func() {
			c.working = false
			s.open--
		}()
		if c.work > 0 {
			executor.Await(co, s.Timers.Sleep(c.work))
		}
		c.served = true
		return struct{}{}
	})
}

// serve starts Serve as a task, and runs it until it waits.
func (s *shop) serve() *shop {
	f := budget.Budgeted(stopping.Serve(s.Server))
	waker.Spawn(&s.queue, nil, future.Func[future.Result[int]](func(cx *future.Context) future.Poll[future.Result[int]] {
		answer := f.Poll(cx)
		if result, ready := answer.Get(); ready {
			s.result, s.openAtEnd = &result, s.open
		}
		return answer
	}))
	s.settle()
	return s
}

func (s *shop) settle() {
	for polls := 0; len(s.queue.tasks) > 0; polls++ {
		require.True(s.t, polls < 50_000, "A task is polled again and again while nothing happens. That is spinning.")
		s.queue.runNext()
	}
}

// pass lets virtual time go by.
func (s *shop) pass(d time.Duration) {
	for end := time.Now().Add(d); time.Now().Before(end); s.settle() {
		s.settle()
		s.Timers.Park(time.Until(end))
	}
}

// arrive brings a client with so much work.
func (s *shop) arrive(work time.Duration) *client {
	c := &client{work: work}
	s.door.queue.Push(c)
	s.door.acceptor.Wake(nil)
	s.settle()
	return c
}

func (s *shop) stop() {
	s.Stop.Cancel()
	s.settle()
}

// mustBeClean checks that nothing is left of the server.
func (s *shop) mustBeClean(clients ...*client) {
	s.t.Helper()
	require.True(s.t, s.door.closed, "The listener has not been closed.")
	require.Zero(s.t, s.open, "A connection's task is still alive.")
	for _, c := range clients {
		require.Equal(s.t, 1, c.closes, "Every connection that was accepted must be closed, once.")
		require.False(s.t, c.closedWhileInWork, "A connection was closed before its future had finished or been dropped.")
	}
	_, waiting := s.timers.Next()
	require.False(s.t, waiting, "A timer is left behind. Was the wait for Grace dropped?")
}

func (s *shop) mustHaveEnded(late int, clients ...*client) {
	s.t.Helper()
	require.Zero(s.t, s.openAtEnd, "Serve was Ready while a task was still alive. Abort only asks a task to end.")
	require.Equal(s.t, late, s.result.Value, "Serve must give the number of tasks that ran out of time.")
	s.mustBeClean(clients...)
}

func TestStopping_06_EachConnectionHasItsOwnTask(t *testing.T) {
	harness.RunVirtual(t, func(t *testing.T) {
		s := newShop(t).serve()
		slow, quick := s.arrive(3*grace), s.arrive(time.Second)
		require.True(t, slow.working && quick.working, "Two clients have come, and they are not both being served.")
		s.pass(2 * time.Second)
		require.True(t, quick.served && quick.closes == 1, "A connection's work has finished. It must be closed then, once, and not at the shutdown.")
		s.pass(3 * grace)
		require.True(t, slow.served, "A task was aborted, though Stop has not been canceled. Grace begins only then.")
		require.Nil(t, s.result, "Serve is Ready, though Stop has not been canceled.")

		s.stop()
		require.NotNil(t, s.result, "Stop is canceled and no connection is open, but Serve still waits.")
		require.NoError(t, s.result.Err, "Stopping is not an error.")
		s.mustHaveEnded(0, slow, quick)
	})
}

func TestStopping_06_WorkMayFinishWithinGrace(t *testing.T) {
	harness.RunVirtual(t, func(t *testing.T) {
		s := newShop(t).serve()
		s.pass(5 * grace)
		a, b := s.arrive(2*time.Second), s.arrive(4*time.Second)
		s.stop()
		require.True(t, s.door.closed, "Stop is canceled, and the listener is still open. New clients would wait in its queue for nothing.")
		s.pass(3 * time.Second)
		require.Nil(t, s.result, "Serve is Ready while a task still had work, and time to do it.")
		s.pass(2 * time.Second)
		require.True(t, a.served && b.served, "Work that needed less than Grace was not allowed to finish.")
		require.NotNil(t, s.result, "Every connection is closed, but Serve waits for the rest of Grace.")
		s.mustHaveEnded(0, a, b)
	})
}

func TestStopping_06_TheRestIsAbortedAtTheDeadline(t *testing.T) {
	harness.RunVirtual(t, func(t *testing.T) {
		s := newShop(t).serve()
		clients := []*client{s.arrive(grace / 2), s.arrive(forever), s.arrive(grace * 3 / 4), s.arrive(grace * 5 / 4), s.arrive(forever)}
		s.stop()
		s.pass(grace - 10*time.Millisecond)
		require.Equal(t, 3, s.open, "Grace is not over yet, so the three slow tasks must still be alive.")
		s.pass(20 * time.Millisecond)
		require.NotNil(t, s.result, "Grace is over, and Serve still waits. There is one deadline for all the tasks, counted from the stop.")
		require.NoError(t, s.result.Err, "Running out of time is not an error.")
		s.mustHaveEnded(3, clients...)
	})
}

func TestStopping_06_AFailedAcceptBeginsTheShutdown(t *testing.T) {
	harness.RunVirtual(t, func(t *testing.T) {
		s, broken := newShop(t).serve(), errors.New("the listener broke")
		quick, stuck := s.arrive(time.Second), s.arrive(forever)
		s.door.fail(broken)
		s.pass(grace + time.Second)
		require.NotNil(t, s.result, "Accept failed, Grace is over, and Serve still waits.")
		require.ErrorIs(t, s.result.Err, broken, "Serve must give Accept's error.")
		require.True(t, quick.served, "Accept failed, and the tasks were not given Grace to finish.")
		require.False(t, s.Stop.IsCanceled(), "Serve canceled Stop. Other parts of the program may share that token.")
		s.mustHaveEnded(1, quick, stuck)
	})
}

func TestStopping_06_DroppingServeEndsEverything(t *testing.T) {
	harness.RunVirtual(t, func(t *testing.T) {
		for _, stopped := range []bool{false, true} {
			s := newShop(t)
			serve := start(budget.Budgeted(stopping.Serve(s.Server)))
			s.settle()
			started := s.arrive(forever)
			serve.finished()
			s.settle()
			unstarted := s.arrive(forever)
			serve.finished()
			if stopped {
				s.Stop.Cancel()
				serve.finished()
			}
			serve.drop()
			serve.drop()
			s.settle()
			require.Zero(t, s.open, "Serve was dropped, and its tasks are still alive.")
			require.NotZero(t, unstarted.closes, "A connection's task was aborted before its first poll, and the connection was never closed. An async body that never began runs no defer.")
			require.Equal(t, stopped, s.Stop.IsCanceled(), "Serve canceled Stop. Other parts of the program may share that token.")
			s.mustBeClean(started, unstarted)
		}

		s := newShop(t)
		future.Drop(stopping.Serve(s.Server))
		s.settle()
		require.True(t, s.door.closed, "Serve was dropped before its first poll, and the listener was never closed. An async body that never began runs no defer.")
	})
}

func TestStopping_06_AFloodDoesNotHideTheStop(t *testing.T) {
	harness.RunVirtual(t, func(t *testing.T) {
		s := newShop(t)
		var clients []*client
		knock := func() {
			require.True(t, s.door.accepted < 20*budget.PerPoll, "Serve has accepted %d connections in a row, and has not stopped. "+
				"The first one's task cancels Stop. Does that task get a turn, and does Serve then look at Stop?", s.door.accepted)
			clients = append(clients, new(client))
			s.door.queue.Push(clients[len(clients)-1])
		}
		s.door.onAccept = knock
		s.Handle = func(*client) future.Future[struct{}] {
			return future.Func[struct{}](func(*future.Context) future.Poll[struct{}] {
				s.Stop.Cancel()
				return future.Ready(struct{}{})
			})
		}
		knock()
		s.serve()
		require.NotNil(t, s.result, "Stop is canceled and all the work is done, but Serve still waits.")
		s.mustHaveEnded(0, clients[:s.door.accepted]...)
	})
}

func TestStopping_06_ALongLivedServerKeepsNothing(t *testing.T) {
	harness.RunVirtual(t, func(t *testing.T) {
		s := newShop(t)
		s.Handle = func(*client) future.Future[struct{}] { return ready(struct{}{}) }
		s.serve()
		mustNotGrow(t, "Connections come and end, and Serve keeps something of each.", func() { s.arrive(0) })
		s.stop()
	})
}

// A quickWorker is a scheduler that can run a task on another thread before
// Schedule returns. Its other tasks wait in the queue.
type quickWorker struct {
	hurry   atomic.Bool // run the next task at once
	running sync.WaitGroup
	queue   chan *waker.Task
}

func (w *quickWorker) Schedule(t *waker.Task, _ *future.Context) {
	if !w.hurry.Swap(false) {
		w.queue <- t
		return
	}
	polled := make(chan struct{})
	w.running.Go(func() {
		w.run(t)
		close(polled)
	})
	select {
	case <-polled:
	case <-time.After(50 * time.Millisecond): // the task may need a lock that the caller holds
	}
}

func (w *quickWorker) run(t *waker.Task) {
	if again := t.Run(future.NewContext(future.NoWaker{})); again {
		w.queue <- t
	}
}

// settle gives serve and the queued tasks all the turns that one client can need.
func (w *quickWorker) settle(serve *waiter[future.Result[int]]) {
	for range 100 {
		if w.running.Wait(); len(w.queue) > 0 {
			w.run(<-w.queue)
		} else {
			serve.finished()
		}
	}
}

func TestStopping_06_ATaskMayEndBeforeSpawnReturns(t *testing.T) {
	harness.Run(t, func(t *testing.T) {
		s, c := newShop(t), new(client)
		worker := &quickWorker{queue: make(chan *waker.Task, 1000)}
		s.Scheduler, s.Grace = worker, forever
		s.door.onAccept = func() { worker.hurry.Store(true) }
		s.door.queue.Push(c)
		serve := start(budget.Budgeted(stopping.Serve(s.Server)))
		worker.settle(serve)
		s.Stop.Cancel()
		worker.settle(serve)
		require.True(t, serve.ready, "A connection's task ended on another thread before Spawn had returned. Stop is canceled, and Serve still waits for that task.")
		require.Zero(t, serve.value.Value, "The only task had finished, so none ran out of time.")
		s.mustBeClean(c)
	})
}

func TestStopping_06_ARealServerStops(t *testing.T) {
	harness.Run(t, func(t *testing.T) {
		rt, err := budget.NewRuntime(2)
		require.NoError(t, err)
		defer rt.Close()
		l, err := rt.Reactor.Listen("127.0.0.1:0")
		require.NoError(t, err)
		stop := stopping.NewToken()
		served := budget.Spawn(rt, nil, stopping.Serve(stopping.Server[*reactor.Conn]{
			Scheduler: rt.Scheduler, Timers: rt.Timers, Listener: l, Stop: stop, Grace: time.Millisecond,
			Handle: func(conn *reactor.Conn) future.Future[struct{}] {
				return executor.Async(func(co *executor.Co) struct{} {
					if _, err := executor.Try(co, budget.Write(conn, []byte("!"))); err == nil {
						executor.Await(co, budget.Read(conn, make([]byte, 1)))
					}
					return struct{}{}
				})
			},
		}))
		read := func(conn *reactor.Conn) error {
			return budget.Spawn(rt, nil, budget.Read(conn, make([]byte, 1))).Wait().Err
		}

		harness.IfStuck("on two workers and real sockets, a client is never greeted.")
		conns := make([]*reactor.Conn, 20)
		for i := range conns {
			dialed := budget.Spawn(rt, nil, stopping.Dial(rt.Reactor, l.Addr())).Wait()
			require.NoError(t, dialed.Err, "Dial failed, though the server is listening.")
			conns[i] = dialed.Value
			require.NoError(t, read(conns[i]), "A client did not get its greeting.")
		}

		harness.IfStuck("on two workers and real sockets, the shutdown never ends. Tasks may end on other threads while Serve is polled.")
		stop.Cancel()
		require.Equal(t, future.Result[int]{Value: len(conns)}, served.Wait(), "No client hung up, so every task ran out of time.")
		for _, conn := range conns {
			require.ErrorIs(t, read(conn), io.EOF, "After the shutdown, each client must see its connection end.")
			conn.Close()
		}
	})
}
