// Redis is a small Redis server that runs on the seven chapters.
package main

import (
	"errors"
	"flag"
	"fmt"
	"log"
	"net"
	"os"
	"os/signal"
	"time"

	future "github.com/edo/edo/chapters/01-future"
	executor "github.com/edo/edo/chapters/02-executor"
	reactor "github.com/edo/edo/chapters/04-reactor"
	budget "github.com/edo/edo/chapters/07-budget"
)

const (
	// acceptPause gives clients time to leave when the descriptors have run out.
	acceptPause = 50 * time.Millisecond
	sweepPause  = 100 * time.Millisecond
)

// main listens on the address in the flag -addr, whose default is
// 127.0.0.1:7200. It prints the line "listening on ADDR", with the real port.
// It serves until it gets SIGINT, and then exits with status 0. The lesson gives
// the protocol, stage by stage.
//
//edo:step redis.1
func main() {
	addr := flag.String("addr", "127.0.0.1:7200", "the address to listen on")
	flag.Parse()
	if err := run(*addr); err != nil {
		log.Fatal(err)
	}
}

func run(addr string) error {
	interrupt := make(chan os.Signal, 1)
	signal.Notify(interrupt, os.Interrupt)

	rt, err := budget.NewRuntime(4)
	if err != nil {
		return err
	}
	defer rt.Close()
	listener, err := rt.Reactor.Listen(addr)
	if err != nil {
		return err
	}
	defer listener.Close()
	fmt.Println("listening on", listener.Addr())

	s := &server{rt: rt, listener: listener, store: newStore(), broker: newBroker()}
	s.spawn(nil, s.accept)
	s.spawn(nil, s.sweep)
	<-interrupt
	return nil
}

// A server has one task for each client, one that accepts, and one that removes expired keys.
type server struct {
	rt       *budget.Runtime
	listener *reactor.Listener
	store    *store
	broker   *broker
}

func (s *server) spawn(from *future.Context, body func(co *executor.Co)) {
	budget.Spawn(s.rt, from, executor.Async(func(co *executor.Co) struct{} {
		body(co)
		return struct{}{}
	}))
}

func (s *server) accept(co *executor.Co) {
	for {
		conn, err := executor.Try(co, budget.Accept(s.listener))
		switch {
		case errors.Is(err, net.ErrClosed):
			return
		case err != nil:
			log.Print("accept: ", err)
			executor.Await(co, budget.Sleep(s.rt.Timers, acceptPause))
		default:
			s.spawn(co.Context(), newClient(s, conn).serve)
		}
	}
}

// sweep works in small batches, because a million keys may expire together, and
// the budget does not count work that awaits nothing.
func (s *server) sweep(co *executor.Co) {
	for {
		executor.Await(co, budget.Sleep(s.rt.Timers, sweepPause))
		for s.store.removeExpired(256) {
			executor.Await(co, budget.Yield())
		}
	}
}
