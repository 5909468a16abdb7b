// Chat is a chat server that runs on the seven chapters.
package main

import (
	"flag"
	"fmt"
	"log"
	"os"
	"os/signal"
	"time"

	budget "github.com/edo/edo/chapters/07-budget"
)

// main listens on the address in the flag -addr, whose default is
// 127.0.0.1:7100. It prints the line "listening on ADDR", with the real port,
// and serves until it gets SIGINT. The lesson gives the protocol, stage by stage.
//
//edo:step chat.1
func main() {
	addr := flag.String("addr", "127.0.0.1:7100", "the address to listen on")
	grace := flag.Duration("grace", 5*time.Second, "how long a shutdown waits for slow clients")
	flag.Parse()
	if err := run(*addr, *grace); err != nil {
		log.Fatal(err)
	}
}

func run(addr string, grace time.Duration) error {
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
	fmt.Println("listening on", listener.Addr())

	s := &server{rt: rt, hub: newHub()}
	accepting := budget.Spawn(rt, nil, s.accept(listener))
	<-interrupt
	listener.Close()
	accepting.Wait() // so that no client arrives after the goodbye
	s.shutDown(grace)
	return nil
}
