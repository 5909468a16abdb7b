package main

import (
	"bytes"
	"fmt"
	"io"
	"log"
	"net"
	"sync"
	"sync/atomic"
	"time"

	budget "github.com/edo/edo/chapters/07-budget"
	"github.com/edo/edo/internal/kit/demo"
)

const (
	talkers   = 95
	mutes     = 5
	messages  = 200 // from each talker
	idleLimit = 2 * time.Second
)

// crowd plays the clients of the reader's server, with Go's own net package.
func crowd() {
	rt, err := budget.NewRuntime(workers)
	check(err)
	var logged sync.WaitGroup
	logged.Add(talkers + mutes)
	entries, loggedBytes := 0, 0 // guarded only by the server's Mutex
	address := launch(&budget.Server{Runtime: rt, IdleLimit: idleLimit, Log: func(echoed int) {
		time.Sleep(time.Millisecond) // a slow disk
		entries, loggedBytes = entries+1, loggedBytes+echoed
		logged.Done()
	}}, "127.0.0.1:0").Addr()
	fmt.Printf("Your server, on %d workers: %d clients talk, and %d say nothing.\n\n", workers, talkers, mutes)

	var talking, silent sync.WaitGroup
	var replies, sent, waited atomic.Int64
	for range mutes {
		silent.Go(func() { waited.Add(int64(sayNothing(address))) })
	}
	start := time.Now()
	for client := range talkers {
		talking.Go(func() {
			conn := dial(address)
			defer conn.Close()
			for n := range messages {
				message := fmt.Appendf(nil, "client %d, message %d\n", client, n)
				exchange(conn, message)
				replies.Add(1)
				sent.Add(int64(len(message)))
			}
		})
	}
	talking.Wait()
	took := time.Since(start)
	silent.Wait()
	logged.Wait()

	row := func(name string, n int64, unit string) { fmt.Printf("  %-34s%10s%s\n", name, demo.Count(n), unit) }
	row("replies, each checked", replies.Load(), "")
	row("time for them all", took.Milliseconds(), " ms")
	row("silent clients disconnected after", time.Duration(waited.Load()/mutes).Milliseconds(), " ms")
	row("connections logged", int64(entries), "")
	row("bytes, by the clients' count", sent.Load(), "")
	row("bytes, by the log's", int64(loggedBytes), "")
}

func dial(address string) net.Conn {
	conn, err := net.Dial("tcp", address)
	check(err)
	return conn
}

// exchange sends message, and ends the program unless it comes back.
func exchange(conn net.Conn, message []byte) {
	_, err := conn.Write(message)
	check(err)
	reply := make([]byte, len(message))
	if _, err := io.ReadFull(conn, reply); err != nil || !bytes.Equal(reply, message) {
		log.Fatalf("A client sent %q and got %q (error: %v).", message, reply, err)
	}
}

// sayNothing connects, and returns how long the server takes to hang up.
func sayNothing(address string) time.Duration {
	start, conn := time.Now(), dial(address)
	defer conn.Close()
	_, err := io.Copy(io.Discard, conn)
	check(err)
	return time.Since(start)
}
