package main

import (
	"time"

	future "github.com/edo/edo/chapters/01-future"
	executor "github.com/edo/edo/chapters/02-executor"
	waker "github.com/edo/edo/chapters/03-waker"
	timer "github.com/edo/edo/chapters/05-timer"
	budget "github.com/edo/edo/chapters/07-budget"
)

// sum has one task spawn n others, and adds up their values.
func sum(rt *budget.Runtime, n int, task func() future.Future[int]) int {
	return budget.Spawn(rt, nil, executor.Async(func(co *executor.Co) (total int) {
		handles := make([]*waker.Oneshot[int], n)
		for i := range handles {
			handles[i] = budget.Spawn(rt, co.Context(), task())
		}
		for _, handle := range handles {
			total += executor.Await(co, handle)
		}
		return total
	})).Wait()
}

// shared has several tasks do one batch between them.
func shared(rt *budget.Runtime, operation func(co *executor.Co)) int {
	return sum(rt, tasks, func() future.Future[int] {
		return executor.Async(func(co *executor.Co) (done int) {
			for ; done < operations/tasks; done++ {
				operation(co)
			}
			return done
		})
	})
}

func spawn(rt *budget.Runtime) int {
	one := future.Func[int](func(*future.Context) future.Poll[int] { return future.Ready(1) })
	return sum(rt, operations, func() future.Future[int] { return one })
}

func yield(rt *budget.Runtime) int {
	return shared(rt, func(co *executor.Co) { executor.Await(co, budget.Yield()) })
}

func pingpong(rt *budget.Runtime) int {
	ping, pong := waker.NewChannel[int](1), waker.NewChannel[int](1)
	budget.Spawn(rt, nil, executor.Async(func(co *executor.Co) struct{} {
		for range operations {
			executor.Await(co, budget.Send(pong, 1+executor.Await(co, budget.Recv(ping))))
		}
		return struct{}{}
	}))
	return budget.Spawn(rt, nil, executor.Async(func(co *executor.Co) (count int) {
		for range operations {
			executor.Await(co, budget.Send(ping, count))
			count = executor.Await(co, budget.Recv(pong))
		}
		return count
	})).Wait()
}

func mutex(rt *budget.Runtime) (count int) {
	var mu budget.Mutex
	shared(rt, func(co *executor.Co) {
		executor.Await(co, mu.Lock())
		executor.Await(co, budget.Yield()) // so that the others have to wait
		count++
		mu.Unlock(co.Context())
	})
	return count
}

func timers(rt *budget.Runtime) int {
	return budget.Spawn(rt, nil, executor.Async(func(co *executor.Co) (cancelled int) {
		sleeps := make([]*timer.SleepFuture, operations)
		for i := range sleeps {
			sleeps[i] = rt.Timers.Sleep(time.Hour + time.Duration(i)*time.Millisecond)
			sleeps[i].Poll(co.Context())
		}
		for _, sleep := range sleeps {
			sleep.Drop()
			cancelled++
		}
		return cancelled
	})).Wait()
}

func echo(rt *budget.Runtime) int {
	listener := must(rt.Reactor.Listen("127.0.0.1:0"))
	defer listener.Close()
	server := &budget.Server{Runtime: rt, IdleLimit: time.Hour, Log: func(int) {}}
	budget.Spawn(rt, nil, server.Serve(listener))
	return echoClients(listener.Addr())
}
