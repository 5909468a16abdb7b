package socket_test

import (
	"fmt"
	"log"
	"net"

	"github.com/edo/edo/final"
	"github.com/edo/edo/final/future"
	"github.com/edo/edo/final/socket"
)

func Example() {
	rt, err := final.New(final.Config{})
	if err != nil {
		log.Fatal(err)
	}
	defer rt.Close() // closes the listener too

	listener, err := socket.Listen(rt, "tcp", "127.0.0.1:0")
	if err != nil {
		log.Fatal(err)
	}
	final.Spawn(rt, future.Async(func(co *future.Co) error {
		conn, err := future.Try(co, listener.Accept())
		if err != nil {
			return err
		}
		defer conn.Close()
		return future.Await(co, conn.Write([]byte("hello"))).Err
	})).Drop()

	fmt.Println(final.BlockOn(rt, future.Async(func(co *future.Co) string {
		conn, err := future.Try(co, socket.Dial("tcp", listener.Addr().String()))
		if err != nil {
			return err.Error()
		}
		defer conn.Close()
		buf := make([]byte, 64)
		n, err := future.Try(co, conn.Read(buf))
		if err != nil {
			return err.Error()
		}
		return string(buf[:n])
	})))
	// Output: hello <nil>
}

func ExampleListenPacket() {
	rt, err := final.New(final.Config{})
	if err != nil {
		log.Fatal(err)
	}
	defer rt.Close()

	conn, err := socket.ListenPacket(rt, "udp", "127.0.0.1:0")
	if err != nil {
		log.Fatal(err)
	}
	self := conn.LocalAddr().(*net.UDPAddr).AddrPort()

	fmt.Println(final.BlockOn(rt, future.Async(func(co *future.Co) string {
		if _, err := future.Try(co, conn.WriteTo([]byte("note to self"), self)); err != nil {
			return err.Error()
		}
		packet, err := future.Try(co, conn.ReadFrom(make([]byte, 1500)))
		if err != nil {
			return err.Error()
		}
		return fmt.Sprintf("%s from %s", packet.Data, packet.From.Addr())
	})))
	// Output: note to self from 127.0.0.1 <nil>
}

func ExampleAdopt() {
	rt, err := final.New(final.Config{})
	if err != nil {
		log.Fatal(err)
	}
	defer rt.Close()

	// Package net makes the sockets, with whatever settings they need.
	plainListener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		log.Fatal(err)
	}
	dialer := net.Dialer{KeepAlive: -1}
	plain, err := dialer.Dial("tcp", plainListener.Addr().String())
	if err != nil {
		log.Fatal(err)
	}

	listener, err := socket.AdoptListener(rt, plainListener)
	if err != nil {
		log.Fatal(err)
	}
	client, err := socket.Adopt(rt, plain)
	if err != nil {
		plain.Close() // after a failure it is still ours
		log.Fatal(err)
	}

	text, err := final.BlockOn(rt, future.TryAsync(func(co *future.Co) (string, error) {
		if _, err := future.Try(co, client.Write([]byte("hello"))); err != nil {
			return "", err
		}
		server, err := future.Try(co, listener.Accept())
		if err != nil {
			return "", err
		}
		defer server.Close()
		buf := make([]byte, 64)
		n, err := future.Try(co, server.Read(buf))
		return string(buf[:n]), err
	}))
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(text.Get())
	// Output: hello <nil>
}
