package main

import (
	"errors"
	"log"
	"net"
	"sync"
	"time"

	future "github.com/edo/edo/chapters/01-future"
	executor "github.com/edo/edo/chapters/02-executor"
	reactor "github.com/edo/edo/chapters/04-reactor"
	budget "github.com/edo/edo/chapters/07-budget"
)

// acceptPause gives clients time to leave when the descriptors have run out.
const acceptPause = 50 * time.Millisecond

// A server has two tasks for each client: one reads, and one writes.
type server struct {
	rt      *budget.Runtime
	hub     *hub
	writers sync.WaitGroup // only main waits for it, and main is not a worker
}

// task returns the future of a body that has no value.
func task(body func(co *executor.Co)) future.Future[struct{}] {
	return executor.Async(func(co *executor.Co) struct{} {
		body(co)
		return struct{}{}
	})
}

// accept admits clients until the listener is closed.
func (s *server) accept(listener *reactor.Listener) future.Future[struct{}] {
	return task(func(co *executor.Co) {
		for {
			conn, err := executor.Try(co, budget.Accept(listener))
			switch {
			case errors.Is(err, net.ErrClosed):
				return
			case err != nil:
				log.Print("accept: ", err)
				executor.Await(co, budget.Sleep(s.rt.Timers, acceptPause))
			default:
				s.admit(co.Context(), &client{conn: conn, hub: s.hub})
			}
		}
	})
}

func (s *server) admit(cx *future.Context, c *client) {
	s.hub.add(c)
	s.writers.Add(1)
	budget.Spawn(s.rt, cx, task(c.read))
	budget.Spawn(s.rt, cx, task(func(co *executor.Co) {
		defer s.writers.Done()
		c.write(co)
	}))
}

// shutDown says goodbye, and waits until that is written or the grace is over.
func (s *server) shutDown(grace time.Duration) {
	s.hub.goodbye()
	written := make(chan struct{})
	go func() {
		s.writers.Wait()
		close(written)
	}()
	select {
	case <-written:
	case <-time.After(grace):
	}
}
