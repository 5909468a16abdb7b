package scratch_test

import (
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	future "github.com/edo/edo/chapters/01-future"
	"github.com/edo/edo/internal/kit/harness"
	"github.com/edo/edo/internal/kit/rawsock"
	"github.com/edo/edo/internal/kit/socktest"
	"github.com/edo/edo/projects/scratch"
)

// patience is how many polls of other tasks a ready task may wait for.
const patience = 1000

// A hog keeps a worker busy for ever. It calls each in every one of its polls.
type hog struct {
	name  string
	spawn func(rt scratch.Runtime, cx *future.Context, each func(*future.Context))
}

var hogs = []hog{
	{"a task that wakes itself", func(rt scratch.Runtime, cx *future.Context, each func(*future.Context)) {
		rt.Spawn(cx, task(func(cx *future.Context) poll {
			each(cx)
			cx.Wake(cx.Waker())
			return pending()
		}))
	}},
	{"two tasks that wake each other with cx.Wake", pingPong((*future.Context).Wake)},
	{"two tasks that wake each other with Wake", pingPong(func(_ *future.Context, w future.Waker) { w.Wake() })},
}

func pingPong(wake func(*future.Context, future.Waker)) func(scratch.Runtime, *future.Context, func(*future.Context)) {
	return func(rt scratch.Runtime, cx *future.Context, each func(*future.Context)) {
		var wakers [2]future.Waker
		for me := range 2 {
			rt.Spawn(cx, task(func(cx *future.Context) poll {
				each(cx)
				wakers[me] = cx.Waker()
				if other := wakers[1-me]; other != nil {
					wake(cx, other)
				}
				return pending()
			}))
		}
	}
}

// A contest is a hog and a victim on one worker. Only that worker touches its counts.
type contest struct {
	rt     scratch.Runtime
	polls  int // of the hog
	due    int // the value of polls when the victim became ready; 0 before that
	over   bool
	winner chan string
}

func newContest() *contest { return &contest{rt: scratch.New(1), winner: make(chan string, 1)} }

// start spawns h, which calls each in every poll from its tenth.
func (c *contest) start(h hog, cx *future.Context, each func(*future.Context)) {
	h.spawn(c.rt, cx, func(cx *future.Context) {
		if c.polls++; c.due > 0 && c.polls > c.due+patience {
			c.end("hog")
		}
		if c.over {
			select {} // leave the CPU to the next contest
		}
		if c.polls >= 10 {
			each(cx)
		}
	})
}

func (c *contest) end(winner string) {
	if !c.over {
		c.over = true
		c.winner <- winner
	}
}

func (c *contest) judge(t *testing.T, h hog, victim string) {
	t.Helper()
	starved := victim + " was starved for 1,000 polls by " + h.name
	if await(c.winner, starved) == "hog" {
		t.Fatal(starved)
	}
}

func TestScratch_06_HogsStarveNoTask(t *testing.T) {
	harness.Run(t, func(t *testing.T) {
		for _, h := range hogs {
			for _, where := range []string{"inside", "outside"} {
				c := newContest()
				inTask(c.rt, func(cx *future.Context) {
					c.start(h, cx, func(cx *future.Context) {
						if c.due > 0 {
							return
						}
						if c.due = c.polls; where == "outside" {
							cx = nil
						}
						c.rt.Spawn(cx, once(func(*future.Context) { c.end("victim") }))
					})
				})
				c.judge(t, h, "a task spawned from "+where)
			}
		}
	})
}

// A relay is a waker that rings its bell after it has woken a task.
type relay struct {
	*bell
	task  future.Waker
	woken atomic.Bool
}

func (r *relay) Wake() {
	r.task.Wake()
	r.woken.Store(true)
	r.bell.Wake()
}

// starveLeaf polls a leaf, starts h, and calls trigger to make the leaf ready.
func starveLeaf[T any](t *testing.T, h hog, name string, leaf func(scratch.Runtime) future.Future[T], trigger func()) {
	t.Helper()
	c := newContest()
	var waker *relay
	triggered := 0
	c.rt.Spawn(nil, task(func(cx *future.Context) poll {
		if waker != nil {
			c.end("victim")
			return ready()
		}
		waker = &relay{bell: newBell(), task: cx.Waker()}
		if _, ok := leaf(c.rt).Poll(cx.WithWaker(waker)).Get(); ok {
			waker.Wake()
		}
		c.start(h, cx, func(*future.Context) {
			switch {
			case triggered == 0:
				triggered = c.polls
				trigger()
			case c.due == 0 && (waker.woken.Load() || c.polls > triggered+patience):
				// The worker has had its chance. Another goroutine may take as long as it needs.
				<-waker.rung
				c.due = c.polls
			}
		})
		return pending()
	}))
	c.judge(t, h, name)
}

func TestScratch_06_HogsStarveNoSleep(t *testing.T) {
	harness.Run(t, func(t *testing.T) {
		for _, h := range hogs {
			starveLeaf(t, h, "a sleep that was due",
				func(rt scratch.Runtime) future.Future[struct{}] { return rt.Sleep(20 * time.Millisecond) },
				func() { time.Sleep(40 * time.Millisecond) })
		}
	})
}

func TestScratch_06_HogsStarveNoSocket(t *testing.T) {
	harness.Run(t, func(t *testing.T) {
		for _, h := range hogs {
			ours, peer := socktest.Pair(t)
			starveLeaf(t, h, "a socket that was readable",
				func(rt scratch.Runtime) future.Future[error] { return rt.Readable(ours) },
				func() {
					send(t, peer)
					soon(ours, rawsock.POLLIN) // the count begins when the byte has arrived
				})
		}
	})
}

func TestScratch_06_EachPollHasABudget(t *testing.T) {
	harness.Run(t, func(t *testing.T) {
		rt := scratch.New(1)
		spent, polls := make(chan int, 3), 0
		rt.Spawn(nil, task(func(cx *future.Context) poll {
			n := 0
			for n < patience && rt.Spend(cx.WithWaker(cx.Waker())) { // a combinator may make a new Context
				n++
			}
			spent <- n
			if polls++; polls == cap(spent) {
				return ready()
			}
			return pending()
		}))
		for range cap(spent) {
			n := await(spent, "Spend returned false, and the task was never polled again")
			require.LessOrEqual(t, n, 256, "Spend must return false after at most 256 units in one poll")
			require.GreaterOrEqual(t, n, 16, "every poll must start with a full budget, of at least 16 units")
		}
	})
}

func TestScratch_06_ALoopOfReadyLeavesYields(t *testing.T) {
	harness.Run(t, func(t *testing.T) {
		rt := scratch.New(1)
		ours, peer := socktest.Pair(t)
		send(t, peer)
		loopYields(t, rt, "Sleep(-time.Second)", func() future.Future[struct{}] { return rt.Sleep(-time.Second) })
		loopYields(t, rt, "Readable", func() future.Future[error] { return rt.Readable(ours) })
		loopYields(t, rt, "Writable", func() future.Future[error] { return rt.Writable(ours) })
	})
}

// loopYields runs a task that awaits 300 leaves, each of which has nothing to wait for.
func loopYields[T any](t *testing.T, rt scratch.Runtime, name string, next func() future.Future[T]) {
	t.Helper()
	leaf, left, most := next(), 300, 0
	await(start(rt, task(func(cx *future.Context) poll {
		for inThisPoll := 1; left > 0; inThisPoll++ {
			if _, ok := leaf.Poll(cx).Get(); !ok {
				return pending()
			}
			leaf, left, most = next(), left-1, max(most, inThisPoll)
		}
		future.Drop(leaf)
		return ready()
	})), "in a loop, "+name+" returned Pending, and the task was never woken")
	require.LessOrEqual(t, most, 256, "a loop of %s never yields: it was Ready too often in one poll", name)
}
