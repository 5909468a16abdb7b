package main

import (
	"context"
	"errors"
	"log"
	"log/slog"
	"slices"
	"time"

	"github.com/edo/edo/final"
	"github.com/edo/edo/final/bridge"
	"github.com/edo/edo/final/cancel"
	"github.com/edo/edo/final/future"
	"github.com/edo/edo/final/lock"
	"github.com/edo/edo/final/socket"
	"github.com/edo/edo/final/stream"
	"github.com/edo/edo/final/trace"
)

// grace is how long clients have to take their last replies after an interrupt.
const grace = 5 * time.Second

var errNoSeat = errors.New("max number of clients reached")

// A server is what the clients' tasks share.
type server struct {
	store    *store
	hub      *hub
	seats    *lock.Semaphore // a permit for each client
	stopping *cancel.Token   // tells them all to finish
}

func newServer(maxClients int) *server {
	return &server{newStore(), newHub(), lock.NewSemaphore(maxClients), cancel.New(context.Background())}
}

// run serves until an interrupt. Then it waits for the clients to finish, unless the
// grace period ends or there is a second interrupt.
func (s *server) run(listener *socket.Listener, interrupts *bridge.Signals) future.Future[struct{}] {
	return future.Do(func(co *future.Co) {
		var clients final.JoinSet[struct{}]
		defer clients.Drop()
		for !s.stopping.Canceled() {
			interrupt, left, arrived := future.Case(interrupts.Next()), future.Case(clients.Reap()), future.Case(listener.Accept())
			var err error
			switch future.Await(co, future.Choose(interrupt, left, arrived)) {
			case interrupt:
				listener.Close()
				s.stopping.Cancel(co)
			case left:
				err = left.Value.Err // a panic
			case arrived:
				var conn *socket.Conn
				if conn, err = arrived.Value.Get(); err == nil { // if descriptors run out, Accept pauses and tries again
					clients.Spawn(co, trace.Span("client", s.attend(conn), slog.Any("addr", conn.RemoteAddr())))
				}
			}
			if err != nil {
				log.Print(err)
			}
		}

		first := future.Await(co, future.Select(clients.Drain(grace), interrupts.Next()))
		if !first.IsLeft || slices.ContainsFunc(first.Left, func(r future.Result[struct{}]) bool { return r.Err != nil }) {
			log.Print("closing the connections that are still busy")
		}
	})
}

// attend is the whole life of a connection.
func (s *server) attend(conn *socket.Conn) future.Future[struct{}] {
	seat, seated := s.seats.TryAcquire(1) // now, so that clients are seated in the order of their arrival
	return future.Do(func(co *future.Co) {
		defer seat.Release(co)
		defer conn.Close()
		c := &client{server: s, conn: conn, replies: stream.NewBufferedWriter(conn), subscriber: newSubscriber(conn.Drop)}
		if seated {
			c.serve(co)
		} else {
			c.send(co, failure(errNoSeat))
		}
		c.hangUp(co)
	})
}
