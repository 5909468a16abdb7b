// Proxy passes each TCP connection on to another address.
//
//	go run ./examples/proxy -addr 127.0.0.1:7001 -to 127.0.0.1:6380
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"log"
	"net"
	"os"
	"os/signal"
	"syscall"
	"time"

	"github.com/edo/edo/final"
	"github.com/edo/edo/final/cancel"
	"github.com/edo/edo/final/future"
	"github.com/edo/edo/final/socket"
	"github.com/edo/edo/final/stream"
	"github.com/edo/edo/final/timer"
	"github.com/edo/edo/final/trace"
)

var (
	addr      = flag.String("addr", "127.0.0.1:7001", "listen on `HOST:PORT`; port 0 picks a free one")
	to        = flag.String("to", "", "connect each client to `HOST:PORT`")
	maxConns  = flag.Int("max-conns", 1000, "serve at most `N` connections at once; the rest wait")
	idle      = flag.Duration("idle", time.Minute, "close a connection on which no byte moves for this long")
	grace     = flag.Duration("grace", 5*time.Second, "after an interrupt, let connections go on for this long")
	traceFile = flag.String("trace", "", "write a trace to `FILE` at the end")
)

func main() {
	flag.Parse()
	if err := run(); err != nil {
		log.Fatal(err)
	}
}

func run() (err error) {
	if _, _, err := net.SplitHostPort(*to); err != nil || flag.NArg() > 0 {
		return errors.New("give the server's address as -to HOST:PORT")
	}
	if *maxConns < 1 || *idle <= 0 {
		return errors.New("-max-conns and -idle must be more than 0")
	}
	rec, err := trace.Create(*traceFile)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, rec.Close()) }()
	rt, err := final.New(final.Config{Trace: rec})
	if err != nil {
		return err
	}
	defer rt.Close()

	interrupted, release := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	context.AfterFunc(interrupted, release) // so a second signal ends the process
	listener, err := socket.Listen(rt, "tcp", *addr)
	if err != nil {
		return err
	}
	fmt.Println("listening on", listener.Addr())
	_, err = final.BlockOn(rt, serve(listener, cancel.New(interrupted)))
	return err
}

// serve accepts until stopping is canceled, and then lets the connections finish.
func serve(listener *socket.Listener, stopping *cancel.Token) future.Future[struct{}] {
	return future.Do(func(co *future.Co) {
		var conns final.JoinSet[error]
		for {
			stop, reap := future.Case(stopping.Done()), future.Case(conns.Reap())
			accept := future.Case(listener.Accept()).If(conns.Len() < *maxConns)
			switch future.Await(co, future.Choose(stop, reap, accept)) {
			case accept:
				if client, err := accept.Value.Get(); err != nil {
					log.Print(err) // the next Accept pauses first
				} else {
					conns.Spawn(co, future.OnDrop(relay(client), client.Drop))
				}
			case reap:
				report(reap.Value)
			case stop:
				listener.Close()
				for _, ended := range future.Await(co, conns.Drain(*grace)) {
					report(ended)
				}
				return
			}
		}
	})
}

// relay is the whole life of a connection. If it is aborted before it starts, it has no
// defer, so its caller adds an OnDrop.
func relay(client *socket.Conn) future.Future[error] {
	return future.Async(func(co *future.Co) error {
		defer client.Close()
		server, err := future.Try(co, timer.TryTimeout(*idle, socket.Dial("tcp", *to)))
		if err != nil {
			return err
		}
		defer server.Close()
		_, err = future.Try(co, stream.CopyBoth(client, server, *idle))
		return err
	})
}

// report logs the task's error, or the relay's.
func report(ended future.Result[error]) {
	if err := errors.Join(ended.Get()); err != nil {
		log.Print("a connection ended: ", err)
	}
}
