package tlsstream_test

import (
	"crypto/tls"
	"fmt"
	"log"

	"github.com/edo/edo/final"
	"github.com/edo/edo/final/future"
	"github.com/edo/edo/final/stream"
	"github.com/edo/edo/final/tlsstream"
)

// A server greets its client. A socket.Conn would do in place of each end of the pipe.
func Example() {
	rt, err := final.New(final.Config{})
	if err != nil {
		log.Fatal(err)
	}
	defer rt.Close()
	config := newConfig(tls.VersionTLS13) // has a certificate, and trusts it
	near, far := stream.Pipe(4096)

	server := future.Async(func(co *future.Co) error {
		conn, err := future.Try(co, tlsstream.Server(far, config))
		if err != nil {
			return err
		}
		defer conn.Close()
		if _, err := future.Try(co, conn.Write([]byte("hello\n"))); err != nil {
			return err
		}
		return future.Await(co, conn.CloseWrite()) // tells the client that it has everything
	})
	client := future.Async(func(co *future.Co) error {
		conn, err := future.Try(co, tlsstream.Client(near, config))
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
			fmt.Printf("%s, over %s\n", line, tls.VersionName(conn.ConnectionState().Version))
		}
	})
	fmt.Println(final.BlockOn(rt, future.Join(server, client)))
	// Output:
	// hello, over TLS 1.3
	// [<nil> EOF] <nil>
}
