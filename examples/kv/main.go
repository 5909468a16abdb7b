// Kv is a key-value and publish-subscribe server that speaks Redis's protocol.
//
//	go run ./examples/kv -addr 127.0.0.1:6380
//	redis-cli -p 6380 set greeting hello ex 60
//
// It prints the address that it listens on, and serves until it is interrupted.
// examples/README.md lists its commands and its limits.
//
// Read server.go first, and then client.go: those two hold the async code.
package main

import (
	"cmp"
	"errors"
	"flag"
	"fmt"
	"log"
	"os"
	"syscall"

	"github.com/edo/edo/final"
	"github.com/edo/edo/final/bridge"
	"github.com/edo/edo/final/socket"
	"github.com/edo/edo/final/trace"
)

func main() {
	log.SetFlags(0)
	log.SetPrefix("kv: ")
	addr := flag.String("addr", "127.0.0.1:6380", "listen on `HOST:PORT`; port 0 picks a free one")
	maxClients := flag.Int("max-clients", 10_000, "serve at most `N` connections at once")
	traceFile := flag.String("trace", "", "write a trace to `FILE` at the end")
	console := flag.String("console", "", "let edo console watch, on a Unix socket at `PATH`")
	flag.Parse()
	if flag.NArg() > 0 {
		log.Fatalf("unexpected argument %q; give the address with -addr", flag.Arg(0))
	}
	if *maxClients < 1 {
		log.Fatalf("-max-clients is %d, but must be at least 1", *maxClients)
	}
	rec, err := trace.Create(*traceFile)
	if err != nil {
		log.Fatal(err)
	}
	if *console != "" {
		rec = cmp.Or(rec, trace.NewRecorder(0))
		if err := rec.ServeConsole(*console); err != nil {
			log.Fatal(err)
		}
	}
	if err := errors.Join(run(*addr, *maxClients, rec), rec.Close()); err != nil {
		log.Fatal(err)
	}
}

func run(addr string, maxClients int, rec *trace.Recorder) error {
	interrupts := bridge.Notify(os.Interrupt, syscall.SIGTERM)
	defer interrupts.Stop()

	rt, err := final.New(final.Config{Trace: rec})
	if err != nil {
		return err
	}
	defer rt.Close() // drops the keys' timers

	listener, err := socket.Listen(rt, "tcp", addr)
	if err != nil {
		return err
	}
	fmt.Println("listening on", listener.Addr())

	_, err = final.BlockOn(rt, trace.Span("server", newServer(maxClients).run(listener, interrupts)))
	return err
}
