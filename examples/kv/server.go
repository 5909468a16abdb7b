package main

import (
	"errors"
	"log"
	"log/slog"
	"time"

	"github.com/edo/edo/final"
	"github.com/edo/edo/final/bridge"
	"github.com/edo/edo/final/channel"
	"github.com/edo/edo/final/future"
	"github.com/edo/edo/final/lock"
	"github.com/edo/edo/final/socket"
	"github.com/edo/edo/final/timer"
	"github.com/edo/edo/final/trace"
)

// grace is how long clients have to take their last replies after an interrupt.
const grace = 5 * time.Second

var errNoSeat = errors.New("max number of clients reached")

// A server is what the clients' tasks share.
type server struct {
	store *store
	hub   *hub

	maxClients int
	seats      *lock.Semaphore         // a permit for each client
	stopping   channel.Watch[struct{}] // is closed to tell them all to finish
}

func newServer(maxClients int) *server {
	return &server{store: newStore(), hub: newHub(), maxClients: maxClients, seats: lock.NewSemaphore(maxClients)}
}

// run serves until an interrupt. Then it waits for the clients to finish, unless the
// grace period ends or there is a second interrupt.
func (s *server) run(listener *socket.Listener, interrupts *bridge.Signals) future.Future[struct{}] {
	return future.Async(func(co *future.Co) (_ struct{}) {
		future.Await(co, future.Select(interrupts.Next(), s.accept(listener)))
		listener.Close()
		s.stopping.Close()

		allLeft := timer.TryTimeout(grace, s.seats.Acquire(s.maxClients))
		if first := future.Await(co, future.Select(allLeft, interrupts.Next())); !first.IsLeft || first.Left.Err != nil {
			log.Print("closing the connections that are still busy")
		}
		return
	})
}

// accept spawns a task for each connection, until it is dropped.
func (s *server) accept(listener *socket.Listener) future.Future[struct{}] {
	return future.Async(func(co *future.Co) struct{} {
		for {
			conn, err := future.Try(co, listener.Accept())
			if err != nil { // out of descriptors, most likely: Accept pauses and tries again
				log.Print(err)
				continue
			}
			final.Spawn(co, trace.Span("client", s.attend(conn), slog.Any("addr", conn.RemoteAddr()))).Drop()
		}
	})
}

// attend is the whole life of a connection.
func (s *server) attend(conn *socket.Conn) future.Future[struct{}] {
	seat, seated := s.seats.TryAcquire(1) // now, so that a shutdown cannot miss this client
	return future.Async(func(co *future.Co) (_ struct{}) {
		defer seat.Release(co)
		defer conn.Close()
		c := &client{server: s, conn: conn}
		if seated {
			c.serve(co)
		} else {
			c.replies.error(errNoSeat)
		}
		c.hangUp(co)
		return
	})
}
