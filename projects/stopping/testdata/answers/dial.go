package stopping

import (
	"net/netip"

	"github.com/edo/edo/internal/kit/rawsock"
)

//edo:wrong stopping.5 writable-is-connected "nobody listens at the address"
func connectResult(fd int) error { return nil }

//edo:wrong stopping.5 drop-closes-the-given-conn "Did dropping the finished Dial close it?"
func Dial(r *reactor.Reactor, address string) future.Future[future.Result[*reactor.Conn]] {
	return executor.Async(func(co *executor.Co) future.Result[*reactor.Conn] {
		conn, err := beginConnect(r, address)
		if err == nil {
			defer conn.Close()
			err = executor.Await(co, future.Func[error](func(cx *future.Context) future.Poll[error] {
				return conn.PollWhenWritable(cx, connectResult)
			}))
		}
		return future.Result[*reactor.Conn]{Value: conn, Err: err}
	})
}

//edo:wrong stopping.5 drop-leaks "A Dial was dropped while it waited"
func Dial(r *reactor.Reactor, address string) future.Future[future.Result[*reactor.Conn]] {
	return future.Func[future.Result[*reactor.Conn]]((&dialFuture{reactor: r, address: address}).Poll)
}

//edo:wrong stopping.5 any-address-is-ipv4 "As4 called on IPv6 address"
func beginConnect(r *reactor.Reactor, address string) (*reactor.Conn, error) {
	to, err := netip.ParseAddrPort(address)
	if err != nil {
		return nil, err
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
