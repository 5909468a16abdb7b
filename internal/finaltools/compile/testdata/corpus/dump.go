package main

import (
	"fmt"
	"path"
	"runtime"
	"strings"
	"time"

	"github.com/edo/edo/final"
	"github.com/edo/edo/final/dump"
	"github.com/edo/edo/final/future"
	"github.com/edo/edo/final/futuretest"
	"github.com/edo/edo/final/timer"
)

// These cases look at whole chains of bodies, in their one poll.
func init() {
	for name, look := range map[string]func(){"dumped": dumped, "chained": chained, "piled": piled} {
		cases[name] = func() future.Future[int] {
			return future.Func[int](func(*future.Context) future.Poll[int] {
				done := make(chan struct{})
				go func() { defer close(done); look() }() // outside any task
				<-done
				return future.Ready(0)
			})
		}
	}
}

type unit = future.Future[struct{}]

type porter[T any] struct{ Awaiting time.Duration }

//go:noinline
func (p *porter[T]) doze() unit {
	Awaiting := p.Awaiting
	return future.Do(func(co *future.Co) {
		future.Await(co, future.Yield())
		future.Await(co,
			timer.Timeout(Awaiting, timer.Sleep(Awaiting)))
	})
}

//go:noinline
func midway(inner unit) unit {
	return onCoroutine(func(co *future.Co) { future.Await(co, timer.Timeout(time.Hour, inner)) })
}

// topmost is a machine, a coroutine and a machine, which awaits f.
//
//go:noinline
func topmost(f unit) unit {
	middle := midway(deferring(f))
	return future.Do(func(co *future.Co) { future.Await(co, future.Join(middle, timer.Sleep(time.Hour))) })
}

//go:noinline
func deferring(f unit) unit {
	return future.Do(func(co *future.Co) {
		defer func() {}()
		future.Await(co, f)
	})
}

func paused() *final.Runtime {
	rt, err := final.New(final.Config{CurrentThread: true, PausedClock: true})
	if err != nil {
		panic(err)
	}
	return rt
}

func dumped() {
	rt := paused()
	defer rt.Close()
	for range 2 {
		final.Spawn(rt, topmost((&porter[int]{time.Hour}).doze()))
	}
	final.BlockOn(rt, timer.Sleep(time.Second))
	for _, group := range rt.Dump().Waiting {
		note(group.Count, links(group))
	}
}

func links(a dump.Await) string {
	text := a.Name
	if a.File != "" {
		text += fmt.Sprintf("@%s:%d", path.Base(a.File), a.Line)
	}
	for _, next := range a.On {
		text += "(" + links(next) + ")"
	}
	return text
}

func crash() { panic("crash") }

func longChain(innermost unit) unit {
	for range 300 {
		innermost = deferring(innermost)
	}
	return innermost
}

// chained notes whether the stack of a panic has its beginning, and the far end of its chain.
func chained() {
	rt := paused()
	defer rt.Close()
	for _, wrap := range []func(unit) unit{deferring, longChain} {
		_, err := final.BlockOn(rt, topmost(wrap(future.Do(func(*future.Co) { crash() }))))
		_, rest, began := strings.Cut(err.Error(), "main.crash")
		note(began, strings.Contains(rest, "main.midway"), strings.Contains(rest, "topmost"))
	}
}

// piled notes what reaches the top of a long chain, and whether few panics are then in
// progress. Go walks past them all for each new one.
func piled() {
	for _, innermost := range []unit{
		timer.Sleep(time.Hour),
		future.OnDrop(timer.Sleep(time.Hour), crash),
		future.Do(func(*future.Co) { crash() }),
	} {
		chain := longChain(innermost)
		task := futuretest.New(future.Do(func(co *future.Co) {
			defer func() {
				panics, stack := 0, make([]uintptr, 10_000)
				for _, pc := range stack[:runtime.Callers(0, stack)] {
					if runtime.FuncForPC(pc-1).Name() == "runtime.gopanic" {
						panics++
					}
				}
				note(recover() == future.ErrDropped, panics < 20)
			}()
			future.Await(co, chain)
		}))
		task.Poll()
		task.Drop()
	}
}
