// Goroutines is the benchmark's workloads as a Go programmer would write them.
package main

import (
	"fmt"
	"net"
	"runtime"
	"sync"
	"sync/atomic"
	"time"

	"github.com/edo/edo/bench/internal/job"
)

func main() {
	job.Main(map[string]func(job.Job) job.Result{
		"spawn":     measured(job.Timed, spawn),
		"yield":     measured(job.Timed, yield),
		"pingpong":  measured(job.Timed, pingpong),
		"fanin":     measured(job.Timed, fanin),
		"mutex":     measured(job.Timed, mutex),
		"timeout":   measured(job.Timed, timeout),
		"finished":  measured(job.Timed, finished),
		"expired":   measured(job.Timed, expired),
		"select":    measured(job.Timed, selectLoop),
		"broadcast": measured(job.Timed, broadcast),
		"compute":   measured(job.Timed, compute),
		"sleepers":  measured(job.Weighed, sleepers),
		"idle":      measured(job.Idled, sleepers),
		"crowded":   crowded,
		"late":      late,
		"echo":      serveEcho,
	})
}

// measured runs the workload's root on a goroutine of its own.
func measured(measure func(func() int) job.Result, root func(job.Job) int) func(job.Job) job.Result {
	return func(j job.Job) job.Result {
		runtime.GOMAXPROCS(j.Workers)
		return measure(func() int { return each(1, func(int) int { return root(j) }) })
	}
}

// each starts so many goroutines, waits for them, and adds up their values.
func each(tasks int, task func(i int) int) (sum int) {
	var wg sync.WaitGroup
	values := make([]int, tasks)
	wg.Add(tasks)
	for i := range values {
		go func() {
			defer wg.Done()
			values[i] = task(i)
		}()
	}
	wg.Wait()
	for _, n := range values {
		sum += n
	}
	return sum
}

func spawn(j job.Job) (done int) {
	for range j.Times {
		done += each(j.Tasks, func(i int) int { return min(i+1, 1) })
	}
	return done
}

func yield(j job.Job) int {
	return each(j.Tasks, func(int) (done int) {
		for range j.Times {
			runtime.Gosched()
			done++
		}
		return done
	})
}

func pingpong(j job.Job) int {
	return each(j.Tasks, func(int) (n int) {
		ping, pong := make(chan int, 1), make(chan int, 1)
		go func() {
			for n := range ping {
				pong <- n + 1
			}
		}()
		for range j.Times {
			ping <- n
			n = <-pong
		}
		close(ping)
		return n
	})
}

func fanin(j job.Job) (sum int) {
	values := make(chan int, 128)
	for range j.Tasks {
		go func() {
			for range j.Times {
				values <- 1
			}
		}()
	}
	for range j.Tasks * j.Times {
		sum += <-values
	}
	return sum
}

func mutex(j job.Job) (count int) {
	var mu sync.Mutex
	each(j.Tasks, func(int) int {
		for range j.Times {
			mu.Lock()
			runtime.Gosched()
			count++
			mu.Unlock()
		}
		return 0
	})
	return count
}

// timeout uses AfterFunc, because a timer with a channel is not set until a goroutine blocks on it.
func timeout(j job.Job) int {
	return each(j.Tasks, func(int) (done int) {
		for range j.Times {
			timer := time.AfterFunc(10*time.Second, func() {})
			runtime.Gosched()
			if timer.Stop() {
				done++
			}
		}
		return done
	})
}

func compute(j job.Job) int {
	return each(j.Tasks, func(i int) (done int) {
		for range j.Times {
			done += job.Crunch(i + done)
			runtime.Gosched()
		}
		return done
	})
}

func sleepers(j job.Job) int {
	var started atomic.Int64
	for range j.Tasks {
		go func() {
			started.Add(1)
			time.Sleep(time.Hour)
		}()
	}
	for int(started.Load()) < j.Tasks {
		time.Sleep(time.Millisecond)
	}
	return int(started.Load())
}

func crowded(j job.Job) job.Result {
	sleepers(j)
	return job.Timed(func() int { return timeout(j.Crowd()) })
}

func late(j job.Job) job.Result {
	delays := make([]time.Duration, j.Tasks*j.Times)
	each(j.Tasks, func(i int) int {
		for turn := range j.Times {
			began, nap := time.Now(), job.Nap(i, turn)
			time.Sleep(nap)
			delays[i*j.Times+turn] = time.Since(began) - nap
		}
		return j.Times
	})
	return job.Percentiles(delays)
}

func serveEcho(j job.Job) job.Result {
	runtime.GOMAXPROCS(j.Workers)
	listener := job.Must(net.Listen("tcp", "127.0.0.1:0"))
	fmt.Println(listener.Addr())
	for {
		go echo(job.Must(listener.Accept()))
	}
}

func echo(conn net.Conn) {
	defer conn.Close()
	buf := make([]byte, job.Buffer)
	for {
		n, err := conn.Read(buf)
		if err == nil {
			_, err = conn.Write(buf[:n])
		}
		if err != nil {
			return
		}
	}
}
