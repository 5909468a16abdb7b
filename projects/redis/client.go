package main

import (
	future "github.com/edo/edo/chapters/01-future"
	executor "github.com/edo/edo/chapters/02-executor"
	reactor "github.com/edo/edo/chapters/04-reactor"
	budget "github.com/edo/edo/chapters/07-budget"
)

// flushAt is how many bytes of replies may collect before they are written.
const flushAt = 64 << 10

// A client is one connection. One task both reads and writes it, so a client
// that does not read its replies soon has no more requests read.
//
// Publishers use conn.Close and outbox. Everything else is for that one task.
type client struct {
	server   *server
	conn     *reactor.Conn
	outbox   outbox
	parser   parser
	channels map[string]bool
}

func newClient(s *server, conn *reactor.Conn) *client {
	return &client{server: s, conn: conn, channels: map[string]bool{}}
}

func (c *client) serve(co *executor.Co) {
	defer c.leave()
	buffer := make([]byte, 16<<10)
	for open := true; open; {
		args, err := c.parser.next()
		switch {
		case err != nil:
			c.outbox.add(failure("Protocol error: " + err.Error()))
			c.flush(co)
			return
		case args == nil:
			open = c.flush(co) && c.receive(co, buffer)
		case c.outbox.add(c.execute(co.Context(), args)) >= flushAt:
			open = c.flush(co)
		}
	}
}

func (c *client) leave() {
	for channel := range c.channels {
		c.server.broker.unsubscribe(channel, c)
	}
	c.conn.Close()
}

// flush writes what is in the outbox, and reports whether that worked.
func (c *client) flush(co *executor.Co) bool {
	_, err := executor.Try(co, budget.Write(c.conn, c.outbox.take()))
	return err == nil
}

// receive waits for bytes from the client or for a published message, and
// reports whether the connection is still open.
func (c *client) receive(co *executor.Co, buffer []byte) bool {
	read := budget.Read(c.conn, buffer)
	defer future.Drop(read) // a Read that is Pending has taken no bytes, so none are lost
	n, err := executor.Try(co, future.Func[future.Result[int]](func(cx *future.Context) future.Poll[future.Result[int]] {
		answer := read.Poll(cx)
		if _, ready := answer.Get(); !ready && c.outbox.watch(cx) {
			return future.Ready(future.Result[int]{})
		}
		return answer
	}))
	c.parser.feed(buffer[:n])
	return err == nil
}

// deliver never waits. If c is too far behind it closes the connection, which
// wakes c's task with an error.
func (c *client) deliver(cx *future.Context, message reply) {
	if !c.outbox.offer(cx, message) {
		c.conn.Close()
	}
}
