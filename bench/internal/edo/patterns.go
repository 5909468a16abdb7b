//go:build !edo

package main

import (
	"context"
	"time"

	"github.com/edo/edo/bench/internal/job"
	"github.com/edo/edo/final"
	"github.com/edo/edo/final/cancel"
	"github.com/edo/edo/final/channel"
	"github.com/edo/edo/final/future"
	"github.com/edo/edo/final/timer"
)

func finished(j job.Job) future.Future[int] { return requests(j, 10*time.Second, true) }
func expired(j job.Job) future.Future[int]  { return requests(j, time.Millisecond, false) }

// requests counts those that ended as they should, and cleaned up.
func requests(j job.Job, limit time.Duration, answered bool) future.Future[int] {
	return each(j.Tasks, func(int) future.Future[int] {
		cleaned := new(int)
		return future.Async(func(co *future.Co) int {
			done := 0
			for range j.Times {
				if _, err := future.Try(co, timer.Timeout(limit, request(answered, cleaned))); (err == nil) == answered {
					done++
				}
			}
			return min(done, *cleaned)
		})
	})
}

// request waits once: for its next turn if it is answered, and otherwise for ever.
func request(answered bool, cleaned *int) future.Future[struct{}] {
	return future.Async(func(co *future.Co) struct{} {
		defer func() { *cleaned++ }()
		if answered {
			return future.Await(co, future.Yield())
		}
		return future.Await(co, never{})
	})
}

type never struct{}

func (never) Poll(*future.Context) future.Poll[struct{}] { return future.Pending[struct{}]() }

// selectLoop has two senders, so j.Tasks is 2.
func selectLoop(j job.Job) future.Future[int] {
	stopping := cancel.New(context.Background())
	return future.Async(func(co *future.Co) int {
		lefts, rights := ones(co, j.Times), ones(co, j.Times)
		sum := 0
		for {
			left, right, stop := future.Case(lefts.Recv()), future.Case(rights.Recv()), future.Case(stopping.Done())
			switch future.Await(co, future.Choose(left, right, stop)) {
			case left:
				sum += job.Must(left.Value.Get())
			case right:
				sum += job.Must(right.Value.Get())
			case stop:
				return sum
			}
			if sum == 2*j.Times {
				stopping.Cancel(co)
			}
		}
	})
}

// ones spawns a task that sends so many ones, and leaves the channel open.
func ones(s future.Scope, times int) *channel.Receiver[int] {
	tx, rx := channel.Bounded[int](128)
	final.Spawn(s, future.Async(func(co *future.Co) error {
		for range times {
			job.Must(future.Try(co, tx.Send(1)))
		}
		return nil
	})).Drop()
	return rx
}

// broadcast waits for all of its subscribers after each batch, so that none can lag.
func broadcast(j job.Job) future.Future[int] {
	news := channel.NewBroadcast[int](job.Batch)
	caughtUp, heard := channel.Bounded[struct{}](j.Tasks)
	subscriptions := make([]*channel.Subscription[int], j.Tasks)
	for i := range subscriptions {
		subscriptions[i] = news.Subscribe()
	}
	publisher := future.Async(func(co *future.Co) error {
		for n := range j.Times {
			job.Must(news.Send(co, n))
			if (n+1)%job.Batch == 0 {
				for range j.Tasks {
					job.Must(future.Try(co, heard.Recv()))
				}
			}
		}
		return nil
	})
	subscriber := func(i int) future.Future[int] {
		return future.Async(func(co *future.Co) int {
			done := 0
			for n := range j.Times {
				if job.Must(future.Try(co, subscriptions[i].Recv())) == n {
					done++
				}
				if (n+1)%job.Batch == 0 {
					job.Must(future.Try(co, caughtUp.Send(struct{}{})))
				}
			}
			return done
		})
	}
	return future.Async(func(co *future.Co) int {
		final.Spawn(co, publisher).Drop()
		return future.Await(co, each(j.Tasks, subscriber))
	})
}
