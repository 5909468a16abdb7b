package main

import (
	"context"
	"maps"
	"time"

	"github.com/edo/edo/final"
	"github.com/edo/edo/final/cancel"
	"github.com/edo/edo/final/future"
	"github.com/edo/edo/final/timer"
)

func init() {
	maps.Copy(cases, map[string]func() future.Future[int]{
		"chooses": func() future.Future[int] { return noted(chooses()) },
		"serves":  serves,
	})
}

func chooses() future.Future[future.Result[int]] {
	return future.TryAsync(func(co *future.Co) (total int, err error) {
		stop := cancel.New(context.Background())
		defer stop.Cancel(co)
		slow := timer.Sleep(3 * time.Second)
		defer slow.Drop()
		for i := range 6 {
			stopped, number := future.Case(stop.Done()), future.Case(wait(i)).If(i != 1)
			late, text := future.Case(future.Borrow(slow)).If(!stop.Canceled()), future.Case(wait("text")).If(i == 1)
			switch future.Await(co, future.Choose(stopped, late, number, text)) {
			case stopped:
				future.Await(co, stop.Child().Done())
				return total, stop.Context().Err()
			case late:
				stop.Cancel(co)
			case number:
				left, right := future.Case(wait(number.Value)), future.Case(attempt("right", errOdd))
				future.Await(co, future.All(left, right))
				note(right.Value.Get())
				total += left.Value
			case text:
				note(text.Value)
			}
		}
		return -1, nil
	})
}

// The tasks of serves need a runtime, so it runs to its end on one of its own.
func serves() future.Future[int] {
	rt, err := final.New(final.Config{CurrentThread: true, PausedClock: true, DisableIO: true})
	if err != nil {
		panic(err)
	}
	defer rt.Close()
	note(final.BlockOn(rt, future.Do(func(co *future.Co) {
		var tasks final.JoinSet[struct{}]
		defer tasks.Drop()
		stop := cancel.New(context.Background())
		for i := 0; ; i++ {
			stopped, reaped, accepted := future.Case(stop.Done()), future.Case(tasks.Reap()), future.Case(timer.Sleep(time.Second))
			switch future.Await(co, future.Choose(stopped, reaped, accepted)) {
			case stopped:
				note(future.Await(co, tasks.Drain(2*time.Second)))
				return
			case reaped:
				note("reaped", reaped.Value)
				stop.Cancel(co)
			case accepted:
				tasks.Spawn(co, future.Do(func(co *future.Co) {
					defer note("ended", i)
					future.Await(co, timer.Sleep(time.Duration(2500+700*i)*time.Millisecond))
				}))
			}
		}
	})))
	return wait(0)
}
