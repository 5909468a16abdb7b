package stream_test

import (
	"fmt"
	"log"
	"os"
	"time"

	"github.com/edo/edo/final"
	"github.com/edo/edo/final/file"
	"github.com/edo/edo/final/future"
	"github.com/edo/edo/final/futuretest"
	"github.com/edo/edo/final/socket"
	"github.com/edo/edo/final/stream"
)

// A server copies a file to its client, which reads it by line.
func Example() {
	rt, err := final.New(final.Config{})
	if err != nil {
		log.Fatal(err)
	}
	defer rt.Close()
	listener, err := socket.Listen(rt, "tcp", "127.0.0.1:0")
	if err != nil {
		log.Fatal(err)
	}
	poem, err := os.Open("testdata/poem.txt")
	if err != nil {
		log.Fatal(err)
	}
	defer poem.Close()

	server := future.Async(func(co *future.Co) error {
		conn, err := future.Try(co, listener.Accept())
		if err != nil {
			return err
		}
		defer conn.Close()
		return future.Await(co, stream.Copy(conn, file.New(poem))).Err
	})
	client := future.Async(func(co *future.Co) error {
		conn, err := future.Try(co, socket.Dial("tcp", listener.Addr().String()))
		if err != nil {
			return err
		}
		defer conn.Close()
		lines := stream.NewBufferedReader(conn)
		for {
			line, err := future.Try(co, lines.ReadLine(1024))
			if err != nil {
				return err
			}
			fmt.Printf("%q\n", line)
		}
	})
	fmt.Println(final.BlockOn(rt, future.Join(server, client)))
	// Output:
	// "A quiet socket"
	// "One byte leaps into the pond"
	// "The sound of a wake"
	// [<nil> EOF] <nil>
}

// run runs body on a clock that jumps ahead, so that the examples never wait.
func run(body func(co *future.Co)) {
	rt, err := final.New(final.Config{CurrentThread: true, PausedClock: true})
	if err != nil {
		log.Fatal(err)
	}
	defer rt.Close()
	if _, err := final.BlockOn(rt, future.Do(body)); err != nil {
		log.Fatal(err)
	}
}

// A proxy gives up on a server that never answers. Two sockets would do in place of a and b.
func ExampleCopyBoth() {
	run(func(co *future.Co) {
		client, a := stream.Pipe(64)
		b, _ := stream.Pipe(64)
		fmt.Println(future.Try(co, client.Write([]byte("hello?"))))

		copied, err := future.Try(co, stream.CopyBoth(a, b, time.Minute))
		fmt.Printf("%+v %v\n", copied, err)
	})
	// Output:
	// 6 <nil>
	// {AToB:6 BToA:0} stream: no byte moved for 1m0s: i/o timeout
}

// A test plays the peer of the code that it checks, with no socket and no runtime.
func ExamplePipe() {
	ours, peer := stream.Pipe(4)
	write := futuretest.New(ours.Write([]byte("abcdef")))
	_, ready := write.Poll()
	fmt.Println("ready:", ready)

	futuretest.New(peer.Read(make([]byte, 2))).Poll()
	fmt.Println("woken:", write.Woken())
	fmt.Println(write.Poll())
	// Output:
	// ready: false
	// woken: true
	// {6 <nil>} true
}

func ExampleBufferedWriter() {
	run(func(co *future.Co) {
		ours, peer := stream.Pipe(64)
		w := stream.NewBufferedWriter(ours)
		for _, word := range []string{"one ", "write\n"} {
			if _, err := future.Try(co, w.Write([]byte(word))); err != nil {
				log.Fatal(err)
			}
		}
		fmt.Println(w.Buffered(), future.Await(co, w.Flush()))

		line, err := future.Try(co, stream.NewBufferedReader(peer).ReadLine(64))
		fmt.Printf("%s %v\n", line, err)
	})
	// Output:
	// 10 <nil>
	// one write <nil>
}

// One slice holds a file and a pipe. It could hold a socket or a TLS connection too.
func ExampleReaderOf() {
	run(func(co *future.Co) {
		poem, err := future.Try(co, file.Open("testdata/poem.txt"))
		if err != nil {
			log.Fatal(err)
		}
		defer poem.Drop()
		ours, peer := stream.Pipe(64)
		peer.Close()

		for _, r := range []stream.AnyReader{stream.ReaderOf(poem), stream.ReaderOf(ours)} {
			fmt.Println(future.Try(co, r.Read(make([]byte, 4))))
		}
	})
	// Output:
	// 4 <nil>
	// 0 EOF
}
