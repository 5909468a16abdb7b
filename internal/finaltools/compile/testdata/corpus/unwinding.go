package main

import (
	"fmt"
	"maps"
	"runtime"
	"time"

	"github.com/edo/edo/final/channel"
	"github.com/edo/edo/final/future"
	"github.com/edo/edo/final/lock"
	"github.com/edo/edo/final/timer"
)

func init() {
	maps.Copy(cases, map[string]func() future.Future[int]{
		"defers": defers, "defersInLoop": defersInLoop, "recovers": recovers, "swallows": swallows,
		"panicsInDefers": panicsInDefers, "exits": exits, "nilDefers": nilDefers, "badDrop": badDrop,
		"finalLeaves": finalLeaves, "ownLeaves": ownLeaves, "pollsTwice": pollsTwice,
	})
}

func (p point) show()     { note("show", p) }
func (p *point) peek()    { note("peek", *p) }
func (p point) recovers() { note("method", describe(recover())) }

func pair() (string, error) { return seen("pair"), nil }

func shifted(v uint8, t truth) { note(v, t) }

func defers() future.Future[int] {
	outside := &point{}
	return future.Async(func(co *future.Co) (result int) {
		const local = 3
		p, n, rest := point{1, 2}, 7, []any{1, 2}
		defer p.show()
		defer p.peek()
		defer outside.show()
		defer outside.peek()
		defer note(n, local, nil, future.Await(co, wait(1)), seen(2))
		defer note(pair())
		defer note(rest...)
		defer seen(n)
		defer shifted(1<<n, n > 1)
		defer clear(rest)
		defer note(n, func() int { n++; return n }())
		if n > 10 {
			defer note("never")
		}
		defer func() { result *= 2 }()
		p.x, n, outside.x = 9, 8, 5
		return future.Await(co, wait(n))
	})
}

func defersInLoop() future.Future[int] {
	return future.Async(func(co *future.Co) (result int) {
		defer note("first")
		for i := range 3 {
			defer shifted(1<<i, i > 1)
			defer func() { note("closure", i) }()
			if i == 1 {
				defer rescue(&result)
			}
			future.Await(co, wait(i))
		}
		log := note
		defer log(pair())
		panic("end")
	})
}

func recovers() future.Future[int] {
	inner := func(how int) future.Future[int] {
		return future.Async(func(co *future.Co) int {
			var method interface{ recovers() } = point{}
			switch how {
			case 0:
				defer point{}.recovers()
			case 1:
				defer method.recovers()
			case 3:
				defer rescueAny(how)
			default:
				defer func() { note("outer", describe(recover())) }()
				defer func() { func() { note("too deep", recover()) }() }()
				defer recover()
			}
			note(recover())
			var none []int
			return none[future.Await(co, wait(how))]
		})
	}
	return future.Async(func(co *future.Co) int {
		return future.Await(co, inner(0)) + future.Await(co, inner(1)) + future.Await(co, inner(2)) + future.Await(co, inner(3))
	})
}

type resource struct{ name string }

func (r *resource) Drop() { note("released", r.name) }

// A recover cannot undo a drop, and the result that it makes is dropped too.
func swallows() future.Future[int] {
	inner := future.Async(func(co *future.Co) (r *resource) {
		defer func() {
			if recover() != nil {
				r = &resource{"late"}
			}
		}()
		future.Await(co, wait(1))
		return &resource{"in time"}
	})
	return future.Async(func(co *future.Co) (n int) {
		defer rescue(&n)
		note(future.Await(co, inner).name)
		return future.Await(co, wait(2))
	})
}

func panicsInDefers() future.Future[int] {
	inner := func() future.Future[int] {
		return future.Async(func(co *future.Co) int {
			defer func() { panic(fmt.Sprint("second after ", describe(recover()))) }()
			defer panic("first")
			return future.Await(co, wait(1))
		})
	}
	kept := future.Async(func(co *future.Co) int {
		defer func() { note(describe(recover())) }()
		defer panic("after the return")
		return future.Await(co, wait(4))
	})
	direct := future.Async(func(co *future.Co) (n int) {
		defer rescue(&n)
		return future.Await(co, inner())
	})
	return future.Async(func(co *future.Co) int {
		note(future.Await(co, kept), future.Await(co, direct))
		return future.Await(co, future.Race(wait(2), inner(), wait(3))) + future.Await(co, inner())
	})
}

func exits() future.Future[int] {
	return future.Async(func(co *future.Co) int {
		defer func() { note("outer", describe(recover())) }()
		return future.Await(co, future.Async(func(co *future.Co) int {
			defer note("inner")
			future.Await(co, wait(1))
			runtime.Goexit()
			return 1
		}))
	})
}

func nilDefers() future.Future[int] {
	return future.Async(func(co *future.Co) (n int) {
		var (
			function func()
			method   fmt.Stringer
		)
		defer rescue(&n)
		defer function() // panics when it is called
		future.Await(co, wait(1))
		defer method.String() // panics now
		return future.Await(co, wait(2))
	})
}

func badDrop() future.Future[int] {
	return future.Async(func(co *future.Co) int {
		future.Await(co, future.OnDrop(wait(1), func() { panic("cleanup") }))
		future.Await(co, future.OnDrop(wait(2), runtime.Gosched))
		var none future.Future[int]
		return future.Await(co, none)
	})
}

func finalLeaves() future.Future[int] {
	return future.Async(func(co *future.Co) int {
		var mutex lock.Mutex
		tx, rx := channel.Bounded[int](1)
		defer func() {
			_, free := mutex.TryLock()
			note("free", free, rx.Len())
		}()
		guard := future.Await(co, mutex.Lock())
		defer guard.Unlock(co)
		var scope future.Scope = co
		began := timer.Now(scope)
		for i := range 2 {
			note(future.Try(co, timer.TryTimeout(seen(2*time.Second), timer.TryTimeout(seen(time.Second), tx.Send(i)))))
			note(future.Try(co, timer.Timeout(time.Second, mutex.Lock())))
			note(future.Try(co, timer.Timeout(time.Hour, future.Yield())))
			future.Await(co, timer.Sleep(time.Second))
		}
		note(future.Try(co, rx.Recv()))
		return int(timer.Now(co).Sub(began).Seconds())
	})
}

// A gossip tells others where it is, so its memory must not be used twice.
type gossip struct{ id int }

var heard []*gossip

func newGossip(id int) *gossip { return &gossip{id} }

func famousGossip(id int) *gossip {
	g := &gossip{id}
	heard = append(heard, g)
	return g
}

func (g *gossip) Poll(*future.Context) future.Poll[int] {
	heard = append(heard, g)
	g.id++
	return future.Ready(g.id)
}

func ownLeaves() future.Future[int] {
	return future.Async(func(co *future.Co) int {
		heard = nil
		future.Await(co, newGossip(10))
		future.Await(co, &gossip{20})
		future.Await(co, famousGossip(30))
		for i := range 2 {
			future.Await(co, newGossip(i))
		}
		for _, g := range heard {
			note(g.id)
		}
		return 0
	})
}

func pollsTwice() future.Future[int] {
	once := future.Async(func(co *future.Co) int {
		defer note("once")
		return future.Await(co, wait(1))
	})
	return future.Async(func(co *future.Co) int {
		return future.Await(co, future.Borrow(once)) + future.Await(co, future.Borrow(once))
	})
}
