// Package tlsstream runs crypto/tls inside a task, over any [stream.Conn]. It is a
// package of its own so that only programs that use it link crypto/tls.
//
// It uses no thread of the blocking pool. A handshake holds a coroutine until it ends,
// even in a compiled program; a connection holds none.
//
// The computing is done on the task's worker, and so are the callbacks in a tls.Config,
// which must not block. A client with no RootCAs reads the system's certificates from
// disk in the program's first handshake, unless x509.SystemCertPool was called before.
package tlsstream

import (
	"crypto/tls"
	"errors"

	"github.com/edo/edo/final/future"
	"github.com/edo/edo/final/stream"
)

// Client returns a future that does a client's handshake over conn. The config must
// set ServerName or InsecureSkipVerify, and must not allow Renegotiation. A peer can
// make a handshake wait for ever, so put it under timer.TryTimeout.
//
// It takes over conn. If it fails or is dropped, it closes conn.
func Client[R, W stream.Count, E any](conn stream.Conn[R, W, E], config *tls.Config) future.Future[future.Result[*Conn]] {
	return open(newWire(stream.ConnOf(conn)), config, false)
}

// Server is [Client] for the other side. The config must have a certificate.
func Server[R, W stream.Count, E any](conn stream.Conn[R, W, E], config *tls.Config) future.Future[future.Result[*Conn]] {
	return open(newWire(stream.ConnOf(conn)), config, true)
}

func open(w *wire, config *tls.Config, isServer bool) future.Future[future.Result[*Conn]] {
	c := &Conn{wire: w}
	return future.OnDrop(future.TryAsync(func(co *future.Co) (opened *Conn, err error) {
		defer func() { // a callback may panic
			if opened == nil {
				c.Drop()
			}
		}()
		switch {
		case config == nil:
			return nil, errors.New("tlsstream: the tls.Config is nil")
		case isServer:
			c.tls = tls.Server(w, config)
		case config.Renegotiation != tls.RenegotiateNever: // a second handshake would begin inside a Poll
			return nil, errors.New("tlsstream: tls.Config.Renegotiation is not supported")
		default:
			c.tls = tls.Client(w, config)
		}
		if err := c.handshake(co, isServer); err != nil {
			return nil, err
		}
		return c, nil
	}), c.Drop)
}

// handshake lets crypto/tls wait in the wire's Read. It cannot be told to try again
// later, as after the handshake, because here it treats every error as permanent. The
// locks that it holds meanwhile stop nobody: no other task has c yet.
func (c *Conn) handshake(co *future.Co, isServer bool) error {
	w := c.wire
	w.wait = func() { future.Await(co, &fill{wire: w}) }
	err := c.tls.Handshake()
	w.wait = nil

	// The peer may be writing, and not read an alert or TLS 1.3's session tickets for a
	// long time. It does wait for any other last message.
	if err != nil || isServer && c.tls.ConnectionState().Version == tls.VersionTLS13 {
		future.Await(co, future.Func[struct{}](func(cx *future.Context) future.Poll[struct{}] {
			w.pushOnce(cx)
			return future.Ready(struct{}{})
		}))
		return err
	}
	return future.Await(co, c.Write(nil)).Err
}
