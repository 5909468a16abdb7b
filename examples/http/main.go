// Http serves net/http on the runtime's sockets, and gives a handler's work to a
// task.
//
//	go run ./examples/http -addr 127.0.0.1:8080
//	curl '127.0.0.1:8080/add?a=1&b=2'
//
// It prints the address that it listens on, and serves until it is interrupted.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"log"
	"net/http"
	"os"
	"os/signal"
	"strconv"
	"syscall"
	"time"

	"github.com/edo/edo/final"
	"github.com/edo/edo/final/bridge"
	"github.com/edo/edo/final/future"
	"github.com/edo/edo/final/socket"
	"github.com/edo/edo/final/timer"
	"github.com/edo/edo/final/trace"
)

func main() {
	log.SetFlags(0)
	log.SetPrefix("http: ")
	addr := flag.String("addr", "127.0.0.1:8080", "listen on `HOST:PORT`; port 0 picks a free one")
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
	interrupted, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()

	rt, err := final.New(final.Config{Trace: rec})
	if err != nil {
		return err
	}
	defer rt.Close()

	listener, err := socket.Listen(rt, "tcp", addr)
	if err != nil {
		return err
	}
	fmt.Println("listening on", listener.Addr())

	server := &http.Server{Handler: routes(rt), ReadHeaderTimeout: 10 * time.Second}
	failed := make(chan error, 1)
	go func() { failed <- server.Serve(bridge.Listener(listener)) }()
	select {
	case err := <-failed:
		return err
	case <-interrupted.Done():
	}
	grace, cancel := context.WithTimeout(context.Background(), 5*time.Second)
	defer cancel()
	if server.Shutdown(grace) != nil {
		log.Print("closing the connections that are still busy")
	}
	return nil
}

func routes(rt *final.Runtime) http.Handler {
	mux := http.NewServeMux()
	mux.HandleFunc("GET /{$}", func(w http.ResponseWriter, _ *http.Request) {
		fmt.Fprintln(w, "Try /add?a=1&b=2")
	})
	mux.HandleFunc("GET /add", func(w http.ResponseWriter, r *http.Request) {
		a, errA := strconv.ParseInt(r.FormValue("a"), 10, 32)
		b, errB := strconv.ParseInt(r.FormValue("b"), 10, 32)
		if errA != nil || errB != nil {
			http.Error(w, "a and b must be 32-bit integers", http.StatusBadRequest)
			return
		}

		// A handler runs on a goroutine, so it blocks for a task where a task would await.
		task := final.Spawn(rt, add(a, b))
		defer task.Abort() // if the client hangs up first
		sum, err := bridge.Wait(r.Context(), task)
		if err != nil {
			http.Error(w, err.Error(), http.StatusServiceUnavailable)
			return
		}
		fmt.Fprintln(w, sum)
	})
	return mux
}

func add(a, b int64) future.Future[int64] {
	return future.Async(func(co *future.Co) int64 {
		future.Await(co, timer.Sleep(10*time.Millisecond))
		return a + b
	})
}
