package main

import (
	"log"

	"github.com/edo/edo/final"
	"github.com/edo/edo/final/future"
	"github.com/edo/edo/final/socket"
)

// These are examples/echo's functions, since a command cannot be imported. A test
// keeps them the same.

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
