package soak

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"runtime"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/edo/edo/final"
	"github.com/edo/edo/final/bridge"
	"github.com/edo/edo/final/channel"
	"github.com/edo/edo/final/file"
	"github.com/edo/edo/final/future"
	"github.com/edo/edo/final/internal/runtimetest"
	"github.com/edo/edo/final/internal/runtimetest/sockettest"
	"github.com/edo/edo/final/lock"
	"github.com/edo/edo/final/socket"
	"github.com/edo/edo/final/stream"
	"github.com/edo/edo/final/timer"
)

const (
	actors  = 24
	permits = 5
)

// A world is what the actors share.
type world struct {
	t        *testing.T
	listener *socket.Listener
	limit    *lock.Semaphore
	mutex    lock.Mutex
	guarded  int // the race detector checks that mutex guards this
	sender   *channel.Sender[lock.Permit]
	receiver *channel.Receiver[lock.Permit]
	goChan   chan int

	unfinished           atomic.Int64 // deeds begun whose defers have yet to run
	acts                 atomic.Int64
	finished, cut, burst atomic.Int64 // how acts ended
}

var errPlanned = errors.New("a planned panic")

// A deed may be dropped at any of its awaits.
var deeds = []func(w *world, co *future.Co){
	func(w *world, co *future.Co) { w.talk(co, false) },
	func(w *world, co *future.Co) { w.talk(co, true) },
	func(w *world, co *future.Co) {
		defer future.Await(co, w.mutex.Lock()).Unlock(co)
		w.guarded++
		future.Await(co, future.Yield())
	},
	func(w *world, co *future.Co) {
		defer future.Await(co, w.limit.Acquire(2)).Value.Release(co)
		future.Await(co, timer.Sleep(time.Millisecond))
	},
	func(w *world, co *future.Co) { // a permit's way through a channel
		future.Await(co, w.sender.Send(future.Await(co, w.limit.Acquire(1)).Value))
	},
	func(w *world, co *future.Co) { future.Await(co, w.receiver.Recv()).Value.Release(co) },
	func(w *world, co *future.Co) { // results that nobody takes
		final.Spawn(co, timer.TryTimeout(time.Millisecond, w.limit.Acquire(1))).Drop()
		final.Spawn(co, w.dial()).Drop()
		future.Await(co, future.Race(w.dial(), w.dial())).Drop()
	},
	func(w *world, co *future.Co) {
		future.Await(co, future.Select(bridge.Send(w.goChan, 1), bridge.NewReceiver(w.goChan).Recv()))
	},
	func(_ *world, co *future.Co) { future.Await(co, file.Open(os.DevNull)).Drop() },
	func(_ *world, co *future.Co) { future.Await(co, timer.Sleep(time.Hour)) },
	func(_ *world, co *future.Co) {
		future.Await(co, future.Yield())
		panic(errPlanned)
	},
}

func (w *world) dial() future.Future[future.Result[*socket.Conn]] {
	return socket.Dial("tcp", w.listener.Addr().String())
}

// talk has some bytes echoed, or resets the connection while they are on their way.
func (w *world) talk(co *future.Co, reset bool) {
	conn, err := future.Try(co, w.dial())
	if !assert.NoError(w.t, err) {
		return
	}
	defer conn.Close()
	text := conn.LocalAddr().String()
	future.Await(co, conn.Write([]byte(text)))
	if reset {
		assert.NoError(w.t, conn.Control(func(fd int) error { return sockettest.Linger(fd, 0) }))
	} else if got, err := future.Try(co, stream.NewBufferedReader(conn).ReadFull(len(text))); err == nil {
		assert.Equal(w.t, text, string(got))
	}
}

func echoAll(listener *socket.Listener) future.Future[struct{}] {
	return future.Do(func(co *future.Co) {
		for {
			conn, err := future.Try(co, listener.Accept())
			if err != nil {
				return
			}
			final.Spawn(co, future.OnDrop(future.Do(func(co *future.Co) {
				defer conn.Close()
				future.Await(co, stream.Copy(conn, conn))
			}), conn.Drop)).Drop()
		}
	})
}

// act does one deed, under a timeout or in a task that it aborts.
func (w *world) act(co *future.Co, random *rand.Rand) {
	deed, patience := deeds[random.IntN(len(deeds))], time.Duration(random.IntN(3))*time.Millisecond
	f := future.Do(func(co *future.Co) {
		w.unfinished.Add(1)
		defer w.unfinished.Add(-1)
		deed(w, co)
	})
	var err error
	if random.IntN(2) == 0 {
		outer, taskErr := future.Try(co, final.Spawn(co, timer.Timeout(patience, f)))
		err = errors.Join(taskErr, outer.Err)
	} else {
		h := final.Spawn(co, f)
		future.Await(co, timer.Sleep(patience))
		h.Abort()
		_, err = future.Try(co, h)
	}
	switch w.acts.Add(1); {
	case err == nil:
		w.finished.Add(1)
	case errors.Is(err, errPlanned):
		w.burst.Add(1)
	case errors.Is(err, final.ErrCanceled), errors.Is(err, context.DeadlineExceeded):
		w.cut.Add(1)
	default:
		w.t.Error(err)
	}
}

// soak runs the actors twice. The first time they finish, and must have released
// everything with no help from shutdown. The second, the runtime closes under them.
func soak(t *testing.T, config final.Config, seed uint64, actsEach int) {
	config.OnPanic = func(p *final.PanicError) { assert.ErrorIs(t, p, errPlanned) }
	l := open(t, config)
	w := &world{t: t, limit: lock.NewSemaphore(permits), goChan: make(chan int)}
	w.sender, w.receiver = channel.Bounded[lock.Permit](2)
	var err error
	w.listener, err = socket.Listen(l.rt, "tcp", "127.0.0.1:0")
	require.NoError(t, err)
	final.Spawn(l.rt, echoAll(w.listener)).Drop()

	start := func(co *future.Co, acts int) (set *final.JoinSet[struct{}]) {
		set = new(final.JoinSet[struct{}])
		for actor := range uint64(actors) {
			random := rand.New(rand.NewPCG(seed, actor))
			set.Spawn(co, future.Do(func(co *future.Co) {
				for range acts {
					w.act(co, random)
				}
			}))
		}
		return set
	}
	runtimetest.Run(t, l.rt, func(co *future.Co) {
		for set := start(co, actsEach); set.Len() > 0; {
			require.NoError(t, future.Await(co, set.Next()).Err)
		}
		until(co, func() bool { return l.sockets.Len() == 1 && l.timers.Len() == 0 && w.unfinished.Load() == 0 })

		start(co, 1<<30)
		target := w.acts.Load() + 5*actors
		until(co, func() bool { return w.acts.Load() >= target })
	})
	l.close()

	w.receiver.Drop()
	assert.Equal(t, permits, w.limit.Available(), "permits")
	_, unlocked := w.mutex.TryLock()
	assert.True(t, unlocked, "the mutex is free")
	assert.Zero(t, w.unfinished.Load(), "bodies whose defers did not run")
	t.Logf("%d acts finished, %d were cut short and %d panicked", w.finished.Load(), w.cut.Load(), w.burst.Load())
	assert.Positive(t, min(w.finished.Load(), w.cut.Load(), w.burst.Load()), "each kind of ending came up")
}

func until(co *future.Co, done func() bool) {
	for !done() {
		future.Await(co, timer.Sleep(time.Millisecond))
	}
}

func soakEach(t *testing.T, seed uint64, actsEach int) {
	for name, config := range map[string]final.Config{
		"multi-thread":   {Workers: 4},
		"current-thread": {CurrentThread: true},
		"pinned":         {Workers: 2, PinWorkers: runtime.GOOS == "linux"},
		"cramped":        {Workers: 3, Budget: 1, MaxBlockingThreads: 1, EventInterval: 1, GlobalQueueInterval: 2},
	} {
		t.Run(fmt.Sprint(name, "/seed=", seed), func(t *testing.T) { soak(t, config, seed, actsEach) })
	}
}

func TestSoakLeavesNothingBehind(t *testing.T) { soakEach(t, 1, 50) }
