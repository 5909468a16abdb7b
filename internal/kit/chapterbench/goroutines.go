package main

import (
	"io"
	"net"
	"runtime"
	"sync"
	"sync/atomic"
	"time"
)

func goSum(n int, job func() int) int {
	var total atomic.Int64
	var all sync.WaitGroup
	for range n {
		all.Go(func() { total.Add(int64(job())) })
	}
	all.Wait()
	return int(total.Load())
}

func repeat(operation func()) (done int) {
	for ; done < operations/tasks; done++ {
		operation()
	}
	return done
}

func goSpawn() int { return goSum(operations, func() int { return 1 }) }

func goYield() int { return goSum(tasks, func() int { return repeat(runtime.Gosched) }) }

func goPingpong() (count int) {
	ping, pong := make(chan int, 1), make(chan int, 1)
	go func() {
		for range operations {
			pong <- 1 + <-ping
		}
	}()
	for range operations {
		ping <- count
		count = <-pong
	}
	return count
}

func goMutex() (count int) {
	var mu sync.Mutex
	goSum(tasks, func() int {
		return repeat(func() {
			mu.Lock()
			runtime.Gosched()
			count++
			mu.Unlock()
		})
	})
	return count
}

func goTimers() (cancelled int) {
	timers := make([]*time.Timer, operations)
	for i := range timers {
		timers[i] = time.AfterFunc(time.Hour+time.Duration(i)*time.Millisecond, func() {})
	}
	for _, timer := range timers {
		if timer.Stop() {
			cancelled++
		}
	}
	return cancelled
}

func goEcho() int {
	listener := must(net.Listen("tcp", "127.0.0.1:0"))
	defer listener.Close()
	go func() {
		for {
			conn, err := listener.Accept()
			if err != nil {
				return
			}
			go serveEcho(conn)
		}
	}()
	return echoClients(listener.Addr().String())
}

// serveEcho sets a limit before each read, as chapter 7's server does.
func serveEcho(conn net.Conn) {
	defer conn.Close()
	buffer := make([]byte, 4096)
	for conn.SetReadDeadline(time.Now().Add(time.Hour)) == nil {
		n, err := conn.Read(buffer)
		if err != nil {
			return
		}
		must(conn.Write(buffer[:n]))
	}
}

// echoClients are goroutines, whichever server they talk to.
func echoClients(address string) int {
	return goSum(tasks, func() int {
		conn := must(net.Dial("tcp", address))
		defer conn.Close()
		message := make([]byte, 64)
		return repeat(func() {
			must(conn.Write(message))
			must(io.ReadFull(conn, message))
		})
	})
}
