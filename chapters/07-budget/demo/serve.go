package main

import (
	"fmt"
	"io"
	"log"
	"net"
	"os"
	"time"

	reactor "github.com/edo/edo/chapters/04-reactor"
	budget "github.com/edo/edo/chapters/07-budget"
)

const (
	defaultAddress = "127.0.0.1:7007"
	workers        = 4
)

// launch starts server on address. If it ever stops, so does the program.
func launch(server *budget.Server, address string) *reactor.Listener {
	listener, err := server.Runtime.Reactor.Listen(address)
	check(err)
	stopped := budget.Spawn(server.Runtime, nil, server.Serve(listener))
	go func() { log.Fatal("The server could not accept a client: ", stopped.Wait()) }()
	return listener
}

func serve(address string) {
	rt, err := budget.NewRuntime(workers)
	check(err)
	server := &budget.Server{Runtime: rt, IdleLimit: 30 * time.Second, Log: func(echoed int) {
		fmt.Printf("%s  a connection ended; bytes echoed: %d\n", time.Now().Format(time.TimeOnly), echoed)
	}}
	address = launch(server, address).Addr()
	fmt.Printf("Your runtime is listening on %s, with %d workers. Ctrl-C stops it.\n", address, workers)
	fmt.Printf("It hangs up after %v of silence. In another terminal:\n\n", server.IdleLimit)
	fmt.Printf("  go run ./chapters/07-budget/demo talk %s\n\n", address)
	select {}
}

func talk(address string) {
	conn, err := net.Dial("tcp", address)
	if err != nil {
		log.Fatalf("%v\nIs the server running? Start it with: go run ./chapters/07-budget/demo serve", err)
	}
	log.Print("Connected. Type a line; Ctrl-C leaves.")
	go func() {
		// If these fail, so does the read below, which says why.
		_, _ = io.Copy(conn, os.Stdin)
		_ = conn.(*net.TCPConn).CloseWrite()
	}()
	_, err = io.Copy(os.Stdout, conn)
	check(err)
	log.Print("The server has hung up.")
}
