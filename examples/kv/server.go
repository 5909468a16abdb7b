package main

import (
	"context"
	"errors"
	"log"
	"log/slog"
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
		interrupt := interrupts.Next()
		defer future.Drop(interrupt)
		for !s.stopping.Canceled() {
			stop := future.Case(future.Borrow(interrupt))
			reap, accept := future.Case(clients.Reap()), future.Case(listener.Accept())
			switch future.Await(co, future.Choose(stop, reap, accept)) {
			case stop:
				listener.Close()
				s.stopping.Cancel(co)
			case reap:
				report(reap.Value)
			case accept:
				if conn, err := accept.Value.Get(); err != nil {
					log.Print(err) // out of descriptors, most likely: Accept pauses and tries again
				} else {
					clients.Spawn(co, trace.Span("client", s.attend(conn), slog.Any("addr", conn.RemoteAddr())))
				}
			}
		}

		first := future.Await(co, future.Select(clients.Drain(grace), interrupts.Next()))
		busy := !first.IsLeft
		for _, ended := range first.Left {
			busy = report(ended) || busy
		}
		if busy {
			log.Print("closing the connections that are still busy")
		}
	})
}

// report logs the panic of a client's task, if it had one.
func report(ended future.Result[struct{}]) (aborted bool) {
	if aborted = errors.Is(ended.Err, final.ErrCanceled); ended.Err != nil && !aborted {
		log.Print(ended.Err)
	}
	return aborted
}

// attend is the whole life of a connection.
func (s *server) attend(conn *socket.Conn) future.Future[struct{}] {
	seat, seated := s.seats.TryAcquire(1) // now, so that clients are seated in the order of their arrival
	return future.Do(func(co *future.Co) {
		defer seat.Release(co)
		defer conn.Close()
		c := &client{
			server: s, conn: conn, subscriber: newSubscriber(conn.Drop),
			requests: stream.NewBufferedReader(conn), replies: stream.NewBufferedWriter(conn),
		}
		if seated {
			c.serve(co)
		} else {
			c.send(co, failure(errNoSeat))
		}
		c.hangUp(co)
	})
}
