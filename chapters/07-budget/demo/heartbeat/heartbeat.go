// Package heartbeat measures what a task does to its neighbour. It uses none of
// chapter 7's steps.
package heartbeat

import (
	"log"
	"net"
	"time"

	future "github.com/edo/edo/chapters/01-future"
	executor "github.com/edo/edo/chapters/02-executor"
	waker "github.com/edo/edo/chapters/03-waker"
	reactor "github.com/edo/edo/chapters/04-reactor"
	budget "github.com/edo/edo/chapters/07-budget"
)

// The heartbeat is due once a Period, until Span has passed.
const (
	Period = 100 * time.Millisecond
	Span   = time.Second
)

// A Report is what was measured of a heartbeat and its neighbour.
type Report struct {
	Late  []time.Duration // of each beat
	Polls int             // of the neighbour
	Count int             // what the neighbour returned
}

// Beside runs a heartbeat, and the task that neighbour makes, on one worker.
func Beside(neighbour func(rt *budget.Runtime) future.Future[int]) (report Report) {
	rt := must(budget.NewRuntime(1))
	defer rt.Close()

	task := neighbour(rt)
	counted := future.Func[int](func(cx *future.Context) future.Poll[int] {
		report.Polls++
		return task.Poll(cx)
	})
	report.Count = waker.Spawn(rt.Scheduler, nil, executor.Async(func(co *executor.Co) int {
		interval := rt.Timers.Interval(Period)
		executor.Await(co, interval.Beat()) // the first is due at once
		handle := waker.Spawn(rt.Scheduler, co.Context(), counted)
		for range Span / Period {
			due := executor.Await(co, interval.Beat())
			report.Late = append(report.Late, time.Since(due))
		}
		return executor.Await(co, handle)
	})).Wait()
	return report
}

// Flood returns a connection whose client sends as fast as it can, until the
// connection is closed.
func Flood(rt *budget.Runtime) *reactor.Conn {
	listener := must(rt.Reactor.Listen("127.0.0.1:0"))
	defer listener.Close()
	client := must(net.Dial("tcp", listener.Addr()))
	go func() {
		defer client.Close()
		zeros := make([]byte, 1<<20)
		for {
			if _, err := client.Write(zeros); err != nil {
				return
			}
		}
	}()
	accepted := waker.Spawn(rt.Scheduler, nil, listener.Accept()).Wait()
	return must(accepted.Value, accepted.Err)
}

func must[T any](v T, err error) T {
	if err != nil {
		log.Fatal(err)
	}
	return v
}
