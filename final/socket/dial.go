package socket

import (
	"cmp"
	"errors"
	"net"

	"golang.org/x/sys/unix"

	"github.com/edo/edo/final/future"
	"github.com/edo/edo/final/internal/task"
)

// Dial returns a future for a connection, as net.Dial would make it. On the
// networks "tcp", "tcp4", "tcp6", "udp", "udp4" and "udp6" the address is
// "host:port": it is passed to [Resolve], and the answers are tried in turn. On
// "unix" it is a path.
//
// Dropping it abandons the look-up, or closes the half-made connection.
func Dial(network, address string) future.Future[future.Result[*Conn]] {
	return future.Async(func(co *future.Co) future.Result[*Conn] {
		p := protocols[network]
		peers, err := candidates(co, network, address)
		if err != nil {
			return future.Result[*Conn]{Err: &net.OpError{Op: "dial", Net: network, Err: err}}
		}
		var first error
		for _, peer := range peers {
			conn, err := connect(co, p, peer)
			if err == nil {
				return future.Result[*Conn]{Value: conn}
			}
			first = cmp.Or[error](first, &net.OpError{Op: "dial", Net: network, Addr: p.netAddr(peer), Err: err})
			future.Await(co, future.Yield()) // a failure may come without waiting or using any budget
		}
		return future.Result[*Conn]{Err: first}
	})
}

// candidates returns at least one address to dial, or an error.
func candidates(co *future.Co, network, address string) ([]unix.Sockaddr, error) {
	if protocols[network] == unixStream {
		return []unix.Sockaddr{&unix.SockaddrUnix{Name: address}}, nil
	}
	addrs, err := future.Try(co, Resolve(network, address))
	peers := make([]unix.Sockaddr, len(addrs))
	for i, addr := range addrs {
		peers[i] = sockaddr(addr)
	}
	return peers, err
}

// connect starts a connection, which is made or refused by the time the socket
// can be written.
func connect(co *future.Co, p protocol, sa unix.Sockaddr) (*Conn, error) {
	r, err := task.Of(co).IO()
	if err != nil {
		return nil, err
	}
	fd, err := sysSocket(family(sa), p.socketType())
	if err != nil {
		return nil, syscallError("socket", err)
	}
	if err := unix.Connect(fd, sa); err != nil && !errors.Is(err, unix.EINPROGRESS) && !errors.Is(err, unix.EINTR) {
		unix.Close(fd)
		return nil, syscallError("connect", err)
	}
	source, err := r.Register(fd)
	if err != nil {
		return nil, err
	}

	op := source.Writing()
	connected := future.Func[error](func(cx *future.Context) future.Poll[error] {
		if done, err := op.Poll(task.Of(cx).Base(), connectResult); done {
			return future.Ready(err)
		}
		return future.Pending[error]()
	})
	if err := future.Await(co, future.OnDrop(connected, func() { op.Drop(); source.Close() })); err != nil {
		source.Close()
		return nil, syscallError("connect", err)
	}
	return newConn(source, p, sa)
}

func connectResult(fd int) (_ bool, err error) {
	switch errno, err := unix.GetsockoptInt(fd, unix.SOL_SOCKET, unix.SO_ERROR); {
	case err != nil:
		return false, err
	case errno != 0:
		return false, unix.Errno(errno)
	}
	if _, err := unix.Getpeername(fd); err != nil {
		return false, unix.EAGAIN // no error and no peer: still connecting
	}
	return false, nil
}
