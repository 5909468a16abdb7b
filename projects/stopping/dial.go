package stopping

import (
	"errors"
	"fmt"
	"net/netip"

	future "github.com/edo/edo/chapters/01-future"
	reactor "github.com/edo/edo/chapters/04-reactor"
	"github.com/edo/edo/internal/kit/rawsock"
)

// Dial returns the future of a TCP connection, watched by r, to an IPv4 address
// and port such as "127.0.0.1:7000". It never blocks its thread, and it gives a
// Conn only when the connection has really been made.
//
// If the address is not of that form, it gives an error that quotes the address.
// If the kernel refuses, it gives an error that wraps the kernel's, such as
// unix.ECONNREFUSED.
//
// A Dial that fails, or is dropped before it is Ready, leaves no descriptor open
// and nothing in r. A Conn that it has given belongs to the caller.
//
//edo:step stopping.5
func Dial(r *reactor.Reactor, address string) future.Future[future.Result[*reactor.Conn]] {
	return &dialFuture{reactor: r, address: address}
}

type dialFuture struct {
	reactor *reactor.Reactor
	address string
	conn    *reactor.Conn // from the first poll until it is given away or closed
}

func (f *dialFuture) Poll(cx *future.Context) future.Poll[future.Result[*reactor.Conn]] {
	if f.conn == nil {
		var err error
		if f.conn, err = beginConnect(f.reactor, f.address); err != nil {
			return f.fail(err)
		}
	}
	err, ready := f.conn.PollWhenWritable(cx, connectResult).Get()
	if !ready {
		return future.Pending[future.Result[*reactor.Conn]]()
	}
	if err != nil {
		return f.fail(err)
	}
	conn := f.conn
	f.conn = nil
	return future.Ready(future.Result[*reactor.Conn]{Value: conn})
}

func (f *dialFuture) fail(err error) future.Poll[future.Result[*reactor.Conn]] {
	f.Drop()
	return future.Ready(future.Result[*reactor.Conn]{Err: fmt.Errorf("dial %q: %w", f.address, err)})
}

func (f *dialFuture) Drop() {
	if f.conn != nil {
		f.conn.Close()
		f.conn = nil
	}
}

// beginConnect returns a socket that has begun to connect.
func beginConnect(r *reactor.Reactor, address string) (*reactor.Conn, error) {
	to, err := netip.ParseAddrPort(address)
	if err != nil || !to.Addr().Is4() {
		return nil, errors.New("want an IPv4 address and a port, as in 127.0.0.1:7000")
	}
	fd, err := rawsock.Socket()
	if err != nil {
		return nil, err
	}
	if err := connect(fd, to); err != nil {
		_ = rawsock.Close(fd)
		return nil, err
	}
	return r.AdoptSocket(fd)
}
