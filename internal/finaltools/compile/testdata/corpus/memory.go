package main

import (
	"maps"
	"runtime"
	"slices"
	"strings"
	"time"
	"weak"

	"github.com/edo/edo/final/channel"
	"github.com/edo/edo/final/future"
	"github.com/edo/edo/final/timer"
)

// These bodies note which of their buffers the collector can free while they wait.

func init() {
	maps.Copy(cases, map[string]func() future.Future[int]{
		"freesVariables": freesVariables, "freesCaptures": freesCaptures, "freesLeaves": freesLeaves,
		"freesInLoops": freesInLoops, "freesWhenOver": freesWhenOver,
	})
}

var tracked = map[string]weak.Pointer[byte]{}

//go:noinline
func buffer(name string) []byte {
	b := make([]byte, 64)
	tracked[name] = weak.Make(&b[0])
	return b
}

// weigh uses all of b. Given len(b), Go would keep only the length.
//
//go:noinline
func weigh(b []byte) int { return len(b) }

//go:noinline
func leak[T any](p *T) *T { return p }

// A census is a wait that notes which buffers are still there. Since it collects,
// it does so only in a run that is neither dropped nor made to panic.
type census struct{ polled bool }

func idle() future.Future[int] { return &census{} }

func (c *census) Poll(*future.Context) future.Poll[int] {
	if c.polled = !c.polled; c.polled {
		return future.Pending[int]()
	}
	if whole {
		runtime.GC()
		maps.DeleteFunc(tracked, func(_ string, p weak.Pointer[byte]) bool { return p.Value() == nil })
		note("kept", strings.Join(slices.Sorted(maps.Keys(tracked)), ","))
	}
	return future.Ready(0)
}

func freesVariables() future.Future[int] {
	return future.Async(func(co *future.Co) int {
		dead, cleared, needed, overwritten := buffer("dead"), buffer("cleared"), buffer("needed"), buffer("overwritten")
		addressed, enclosed, lent := buffer("addressed"), buffer("enclosed"), buffer("lent")
		future.Await(co, idle())
		pointer := &lent
		note(weigh(dead), weigh(cleared), weigh(*leak(&addressed)), func() int { enclosed = enclosed[1:]; return weigh(enclosed) }())
		note(weigh(overwritten), weigh(append(buffer("temporary"), byte(future.Await(co, idle())))))
		cleared = nil
		future.Await(co, idle())
		if burn() {
			overwritten = nil
		} else {
			overwritten = needed
		}
		return weigh(cleared) + weigh(needed) + weigh(*pointer) + weigh(overwritten)
	})
}

func freesCaptures() future.Future[int] {
	settled, changed, deferred, spared, enclosed := buffer("settled"), buffer("changed"), buffer("deferred"), buffer("spared"), buffer("enclosed")
	return future.Async(func(co *future.Co) int {
		defer weigh(deferred)
		if fuel < 0 {
			defer weigh(spared)
		}
		changed = changed[weigh(settled)/2:]
		later := func() int { return weigh(enclosed) }
		future.Await(co, idle())
		note(later())
		return future.Await(co, idle())
	})
}

type carrier struct{ load []byte }

func (c *carrier) Poll(*future.Context) future.Poll[int] { return future.Ready(weigh(c.load)) }

func freesLeaves() future.Future[int] {
	return future.Async(func(co *future.Co) int {
		future.Await(co, &carrier{buffer("in place")})
		future.Await(co, idle())
		future.Await(co, timer.Timeout(time.Hour, &carrier{buffer("wrapped")}))
		future.Await(co, wait(buffer("by pointer")))
		tx, _ := channel.Bounded[[]byte](1)
		future.Await(co, tx.Send(buffer("sent")))
		return future.Await(co, idle())
	})
}

func freesInLoops() future.Future[int] {
	return future.Async(func(co *future.Co) int {
		for range 2 {
			future.Await(co, idle())
			for _, item := range [][]byte{buffer("item")} {
				future.Await(co, wait(weigh(item)))
			}
			entries := map[int][]byte{1: buffer("deleted")}
			for key := range entries {
				entries[key], entries = nil, nil
				future.Await(co, idle())
			}
			for range map[int][]byte{1: buffer("entry")} {
				future.Await(co, wait(1))
				break
			}
		}
		return future.Await(co, idle())
	})
}

func freesWhenOver() future.Future[int] {
	holding := func(b []byte) future.Future[[]byte] {
		return future.Async(func(co *future.Co) []byte {
			defer note(weigh(b))
			future.Await(co, wait(1))
			return b
		})
	}
	return future.Async(func(co *future.Co) int {
		finished, dropped, unstarted := holding(buffer("finished")), holding(buffer("dropped")), holding(buffer("unstarted"))
		future.Await(co, future.Borrow(finished))
		future.Await(co, future.Race(dropped, future.Func[[]byte](func(*future.Context) future.Poll[[]byte] { return future.Ready[[]byte](nil) })))
		future.Drop(unstarted)
		future.Await(co, idle())
		runtime.KeepAlive([]any{finished, dropped, unstarted})
		return 0
	})
}
