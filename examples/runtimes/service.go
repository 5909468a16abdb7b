package main

import (
	"github.com/edo/edo/final/channel"
	"github.com/edo/edo/final/future"
	"github.com/edo/edo/final/socket"
	"github.com/edo/edo/final/stream"
)

// A service is a task that answers lines of text. Its callers do not know which
// runtime it is on.
type service struct{ requests *channel.Sender[request] }

type request struct {
	text  string
	reply *channel.OneshotSender[string]
}

// Drop tells the caller if the request is thrown away.
func (r request) Drop() { r.reply.Close() }

// call sends a request now, and returns the future of the answer. The send wakes
// the service and the answer wakes the caller: two hand-offs.
func (s service) call(co *future.Co, text string) future.Future[future.Result[string]] {
	reply, answer := channel.Oneshot[string]()
	if s.requests.TrySend(co, request{text, reply}) != nil {
		reply.Close() // the service has gone, and awaiting the answer will say so
	}
	return answer
}

// newService needs no bound on its channel, since every caller waits for its answer.
func newService() (service, *channel.Receiver[request]) {
	tx, rx := channel.Unbounded[request]()
	return service{tx}, rx
}

// answer handles requests one at a time, until something fails.
func answer(co *future.Co, requests *channel.Receiver[request], handle func(string) (string, error)) error {
	for {
		r, err := future.Try(co, requests.Recv())
		if err != nil {
			return err
		}
		text, err := handle(r.text)
		if err != nil {
			return err
		}
		_ = r.reply.Send(co, text) // fails only if the caller has been dropped
	}
}

// serve starts a service.
func (db *database) serve(r role, name string, handle func(*future.Co, string) (string, error)) service {
	s, requests := newService()
	db.start(r, name, func(co *future.Co) error {
		return answer(co, requests, func(text string) (string, error) { return handle(co, text) })
	})
	return s
}

// remote puts a loopback connection in front of far, as if it were on another
// machine. The tasks at both ends have the given role.
func (db *database) remote(r role, far service) service {
	near, requests := newService()
	listener, err := socket.Listen(db.homes[r], "tcp", "127.0.0.1:0")
	if err != nil {
		db.fail(err)
		return near
	}
	address := listener.Addr().String()
	db.start(r, "rpc server", func(co *future.Co) error {
		conn, err := future.Try(co, listener.Accept())
		listener.Close()
		if err != nil {
			return err
		}
		defer conn.Close()
		return relay(co, newWire(conn), far)
	})
	db.start(r, "rpc client", func(co *future.Co) error {
		conn, err := future.Try(co, socket.Dial("tcp", address))
		if err != nil {
			return err
		}
		defer conn.Close()
		w := newWire(conn)
		return answer(co, requests, func(text string) (string, error) {
			if err := w.write(co, text); err != nil {
				return "", err
			}
			return w.read(co)
		})
	})
	return near
}

// relay passes each line that arrives to s, and sends back its answer.
func relay(co *future.Co, w wire, s service) error {
	for {
		text, err := w.read(co)
		if err != nil {
			return err
		}
		if text, err = future.Try(co, s.call(co, text)); err != nil {
			return err
		}
		if err := w.write(co, text); err != nil {
			return err
		}
	}
}

// A wire is a connection that carries lines.
type wire struct {
	conn  *socket.Conn
	lines *stream.BufferedReader
}

func newWire(conn *socket.Conn) wire { return wire{conn, stream.NewBufferedReader(conn)} }

func (w wire) read(co *future.Co) (string, error) {
	line, err := future.Try(co, w.lines.ReadLine(4096))
	return string(line), err
}

func (w wire) write(co *future.Co, text string) error {
	_, err := future.Try(co, w.conn.Write([]byte(text+"\n")))
	return err
}
