package reused

import (
	"context"

	"github.com/edo/edo/final"
	"github.com/edo/edo/final/bridge"
	"github.com/edo/edo/final/channel"
	"github.com/edo/edo/final/future"
	"github.com/edo/edo/final/timer"
)

type (
	fut    = future.Future[int]
	handle = *final.JoinHandle[int]
)

func work() fut   { return future.Async(func(*future.Co) int { return 1 }) }
func maybe() bool { return true }
func fail() error { return nil }

func inLoops(co *future.Co, stop *channel.OneshotReceiver[int], h handle) {
	for maybe() {
		if err := fail(); err != nil {
			continue
		}
		_ = future.Await(co, future.Select(work(), stop)) // want `future.Select takes stop in the loop's first turn, and the next turn uses it again, after it was ready or dropped; give future.Select future.Borrow\(stop\)`
	}
	for range 3 {
		if _, err := future.Try(co, timer.TryTimeout(1, h)); err == nil { // want `timer.TryTimeout takes h.*future.Borrow\(h\)`
			break
		}
	}
	once, raced, chosen, deadline := work(), work(), work(), timer.Sleep(1)
	all, branch := []fut{work()}, future.Case(work())
	for {
		future.Await(co, once)                               // want "future.Await takes once.*make a new future"
		future.Await(co, future.Race(work(), raced))         // want "future.Race takes raced"
		future.Await(co, future.Race(all...))                // want "takes all.*a future.Borrow of each"
		future.Await(co, future.Select(work(), deadline))    // want "takes deadline"
		future.Await(co, future.Choose(future.Case(chosen))) // want "future.Case takes chosen"
		future.Await(co, future.Choose(branch.If(maybe())))  // want "future.Choose takes branch.*call future.Case again"
	}
}

func renewedOnlyIfItWins(co *future.Co) {
	next := work()
	defer func() { future.Drop(next) }()
	for {
		if _, err := future.Try(co, timer.Timeout(1, next)); err == nil { // want "timer.Timeout takes next"
			next = work()
		}
	}
}

type actor struct{ stop, current fut }

func (a *actor) run() fut {
	return future.Async(func(co *future.Co) int {
		for {
			future.Await(co, future.Race(work(), a.stop)) // want "future.Race takes a.stop"
			future.Await(co, a.current)
			a.advance()
		}
	})
}

func (a *actor) advance() { a.current = work() }

func shared(co *future.Co) {
	start := work()
	for range 3 {
		final.Spawn(co, future.Do(func(co *future.Co) { future.Await(co, start) })) // want "future.Await takes start"
	}
}

func afterwards(co *future.Co, set *final.JoinSet[int], a, b, c, d handle) {
	if _, err := future.Try(co, timer.TryTimeout(1, a)); err != nil {
		a.Abort()
		_ = future.Await(co, a) // want `a is used again after timer.TryTimeout took it on line \d+, but a future has one owner and ends once; give timer.TryTimeout future.Borrow\(a\)`
	}
	set.Add(b)
	_ = future.Await(co, future.Borrow(b)) // want "after set.Add took it.*take its result from the set"
	if maybe() {
		c.Drop()
	}
	_, _ = bridge.Wait(context.TODO(), c)   // want "after c.Drop took it" "blocks the worker"
	_ = future.Await(co, future.Join(d, d)) // want "d is used again after future.Join"

	f := work()
	final.Spawn(co, f)
	final.Spawn(co, future.Do(func(co *future.Co) { future.Await(co, f) })) // want "f is used again after final.Spawn"
}

func stillAllowed(co *future.Co, h handle) {
	defer h.Drop()
	_ = future.Await(co, timer.Timeout(1, future.Borrow(h)))
	_ = future.Await(co, timer.Timeout(1, h))
	if h.Abort(); h.Done() {
		future.Drop(h)
	}
}

func waitedTwice(ctx context.Context, h handle) {
	if _, err := bridge.Wait(ctx, h); err != nil {
		_, _ = bridge.Wait(context.TODO(), h)
	}
}

type own struct{ done bool }

func (*own) Poll(*future.Context) future.Poll[int] { return future.Ready(1) }
func (o *own) Drop()                               { o.done = true }
func (o *own) rearm()                              { o.done = false }

func reusable(co *future.Co, mine *own, poll future.Func[int]) {
	idle, loan, slots := timer.Sleep(1), future.Borrow(work()), make([]fut, 1)
	var hidden future.Future[struct{}] = idle
	for {
		if future.Await(co, future.Select(work(), idle)).IsLeft {
			idle.Reset(1)
		}
		future.Await(co, hidden)
		future.Await(co, future.Race(loan, mine, poll))
		mine.rearm()
		slots[0] = work()
		future.Await(co, future.Race(slots...))
	}
}

func renewed(co *future.Co, all []fut, actors []actor) {
	for _, f := range all {
		for {
			future.Await(co, f)
			break
		}
	}
	for _, a := range actors {
		future.Await(co, a.stop)
	}
	retried := work()
	for attempt := range 3 {
		if attempt > 0 {
			retried = work()
		}
		future.Await(co, timer.Timeout(1, retried))
	}
	again := work()
	for err := fail(); err != nil; {
		if _, err = future.Try(co, timer.Timeout(1, again)); err != nil {
			again = work()
		}
	}
	wrapped, pointed, captured := work(), work(), work()
	renew := func(f *fut) { *f, captured = work(), work() }
	for {
		wrapped = future.OnDrop(wrapped, func() {})
		future.Await(co, future.Race(pointed, captured))
		renew(&pointed)
	}
}

func once(co *future.Co, c bool) {
	either, exclusive, early, first, last, lazy := work(), work(), work(), work(), work(), work()
	if c {
		future.Await(co, either)
		future.Await(co, exclusive)
	} else {
		future.Await(co, either)
	}
	if !c {
		future.Await(co, exclusive)
	}
	for i := range 3 {
		if i == 0 {
			future.Await(co, first)
		}
		if i < 2 {
			continue
		}
		future.Await(co, last)
	}
	if wrapper := future.Do(func(co *future.Co) { future.Await(co, lazy) }); c {
		future.Await(co, wrapper)
		future.Await(co, early)
	} else {
		future.Await(co, lazy)
	}
	if c {
		return
	}
	future.Await(co, early)
}

func inHeaders(co *future.Co, stop fut, all []fut) {
	for future.Await(co, future.Select(work(), stop)).IsLeft { // want "future.Select takes stop"
		if maybe() {
			for range future.Await(co, future.Join(all...)) {
			}
		}
	}
}
