package socket

import (
	"errors"

	"github.com/edo/edo/final/future"
	"github.com/edo/edo/final/internal/reactor"
	"github.com/edo/edo/final/internal/sys"
	"github.com/edo/edo/final/internal/task"
)

// connectTries is how often a dial lets the system pick a local port. Linux sometimes
// picks one that is taken, and another try then succeeds.
const connectTries = 3

// connect returns a future for a connection to one address.
func (k *kind) connect(peer sys.Sockaddr) future.Future[dialed] {
	return future.TryAsync(func(co *future.Co) (conn *Conn, err error) {
		for range connectTries {
			if conn, err = k.connectOnce(co, peer); err == nil {
				break
			}
			future.Await(co, future.Yield()) // a failure may come without waiting or using any budget
			if k.protocol != tcp || !errors.Is(err, sys.EADDRNOTAVAIL) {
				break
			}
		}
		return conn, err
	})
}

// connectOnce starts a connection, which is made or refused by the time the socket
// can be written.
func (k *kind) connectOnce(co *future.Co, peer sys.Sockaddr) (*Conn, error) {
	source, err := k.beginConnect(co, peer)
	if err != nil {
		return nil, err
	}
	var conn *Conn
	op := source.Writing()
	connected := future.Func[error](func(cx *future.Context) future.Poll[error] {
		done, err := op.Poll(task.Of(cx).Base(), func(fd int) (_ bool, err error) {
			conn, err = k.finishConnect(fd, peer)
			return false, err
		})
		if !done {
			return future.Pending[error]()
		}
		return future.Ready(err)
	})
	if err := future.Await(co, future.OnDrop(connected, func() { op.Drop(); source.Close() })); err != nil {
		source.Close()
		return nil, sys.Named("connect", err)
	}
	conn.source = source
	return conn, nil
}

func (k *kind) beginConnect(s future.Scope, peer sys.Sockaddr) (*reactor.Source, error) {
	r, err := task.Of(s).IO()
	if err != nil {
		return nil, err
	}
	fd, err := k.open(family(peer))
	if err != nil {
		return nil, err
	}
	if err := sys.Connect(fd, peer); err != nil {
		sys.Close(fd)
		return nil, sys.Named("connect", err)
	}
	return r.Register(fd)
}

// finishConnect returns EAGAIN while fd is still connecting.
func (k *kind) finishConnect(fd int, peer sys.Sockaddr) (*Conn, error) {
	switch reached, err := sys.Connected(fd, peer); {
	case err != nil:
		return nil, err
	case reached != nil:
		peer = reached
	}
	local := sys.LocalName(fd)
	// If nothing listens on a port of this machine, the system may pick that port for
	// our end. TCP then connects the socket to itself.
	if k.protocol == tcp && addrPort(local) == addrPort(peer) {
		return nil, sys.ECONNREFUSED
	}
	return k.newConn(fd, local, peer), nil
}
