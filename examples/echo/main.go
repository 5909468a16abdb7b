//go:build !edo

// Echo is a TCP server that sends back every byte it receives.
//
//	go run ./examples/echo -addr 127.0.0.1:7000
//
// It prints the address that it listens on, and serves until it is interrupted.
// With -tags edo, its async bodies are the state machines in main.edo.go.
package main

//go:generate go run ../../cmd/edo compile --strict

import (
	"errors"
	"flag"
	"fmt"
	"log"
	"os"
	"syscall"

	"github.com/edo/edo/final"
	"github.com/edo/edo/final/bridge"
	"github.com/edo/edo/final/future"
	"github.com/edo/edo/final/socket"
	"github.com/edo/edo/final/trace"
)

func main() {
	log.SetFlags(0)
	log.SetPrefix("echo: ")
	addr := flag.String("addr", "127.0.0.1:7000", "listen on `HOST:PORT`; port 0 picks a free one")
	traceFile := flag.String("trace", "", "write a trace to `FILE` at the end")
	flag.Parse()
	if flag.NArg() > 0 {
		log.Fatalf("unexpected argument %q; give the address with -addr", flag.Arg(0))
	}
	rec, err := trace.Create(*traceFile)
	if err != nil {
		log.Fatal(err)
	}
	if err := errors.Join(run(*addr, rec), rec.Close()); err != nil {
		log.Fatal(err)
	}
}

func run(addr string, rec *trace.Recorder) error {
	interrupts := bridge.Notify(os.Interrupt, syscall.SIGTERM)
	defer interrupts.Stop()

	rt, err := final.New(final.Config{Trace: rec})
	if err != nil {
		return err
	}
	defer rt.Close() // drops the connections' tasks, and closes the listener

	listener, err := socket.Listen(rt, "tcp", addr)
	if err != nil {
		return err
	}
	fmt.Println("listening on", listener.Addr())

	_, err = final.BlockOn(rt, future.Select(serve(listener), interrupts.Next()))
	return err
}

// serve spawns a task for each connection, until it is dropped.
func serve(listener *socket.Listener) future.Future[struct{}] {
	return future.Do(func(co *future.Co) {
		for {
			conn, err := future.Try(co, listener.Accept())
			if err != nil { // out of descriptors, most likely: Accept pauses and tries again
				log.Print(err)
				continue
			}
			final.Spawn(co, echo(conn)).Drop()
		}
	})
}

// echo reads no more until it has written what it read, so a client that never
// reads costs one buffer.
func echo(conn *socket.Conn) future.Future[error] {
	return future.Async(func(co *future.Co) error {
		defer conn.Close()
		buf := make([]byte, 4096)
		for {
			n, err := future.Try(co, conn.Read(buf))
			if err != nil {
				return err
			}
			if _, err := future.Try(co, conn.Write(buf[:n])); err != nil {
				return err
			}
		}
	})
}
