package main

import (
	"runtime"
	"time"

	"github.com/edo/edo/bench/internal/job"
)

func finished(j job.Job) int { return requests(j, 10*time.Second, true) }
func expired(j job.Job) int  { return requests(j, time.Millisecond, false) }

func requests(j job.Job, limit time.Duration, answered bool) int {
	return each(j.Tasks, func(int) (done int) {
		cleaned, reply := 0, make(chan struct{}, 1)
		for range j.Times {
			timer := time.NewTimer(limit)
			if request(answered, reply, timer.C, &cleaned) == answered {
				done++
			}
			timer.Stop()
		}
		return min(done, cleaned)
	})
}

// request must watch the deadline itself, since nothing can drop a goroutine.
func request(answered bool, reply chan struct{}, deadline <-chan time.Time, cleaned *int) (inTime bool) {
	defer func() { *cleaned++ }()
	if answered {
		runtime.Gosched()
		reply <- struct{}{}
	}
	select {
	case <-reply:
		return true
	case <-deadline:
		return false
	}
}

func selectLoop(j job.Job) (sum int) {
	lefts, rights, stop := ones(j.Times), ones(j.Times), make(chan struct{})
	for {
		select {
		case n := <-lefts:
			sum += n
		case n := <-rights:
			sum += n
		case <-stop:
			return sum
		}
		if sum == 2*j.Times {
			close(stop)
		}
	}
}

func ones(times int) <-chan int {
	values := make(chan int, 128)
	go func() {
		for range times {
			values <- 1
		}
	}()
	return values
}

func broadcast(j job.Job) int {
	inboxes, caughtUp := make([]chan int, j.Tasks), make(chan struct{}, j.Tasks)
	for i := range inboxes {
		inboxes[i] = make(chan int, job.Batch)
	}
	go func() {
		for n := range j.Times {
			for _, inbox := range inboxes {
				inbox <- n
			}
			if (n+1)%job.Batch == 0 {
				for range j.Tasks {
					<-caughtUp
				}
			}
		}
	}()
	return each(j.Tasks, func(i int) (done int) {
		for n := range j.Times {
			if <-inboxes[i] == n {
				done++
			}
			if (n+1)%job.Batch == 0 {
				caughtUp <- struct{}{}
			}
		}
		return done
	})
}
