package main

import (
	"errors"
	"time"

	"github.com/edo/edo/final/future"
	"github.com/edo/edo/final/socket"
	"github.com/edo/edo/final/stream"
	"github.com/edo/edo/final/timer"
)

var errStopping = errors.New("the server is stopping")

// A client is one connection. It belongs to one task.
type client struct {
	server     *server
	conn       *socket.Conn
	requests   *stream.BufferedReader
	parser     parser
	replies    *stream.BufferedWriter
	subscriber *subscriber
	quit       bool
}

// serve answers requests until the connection or the server ends. It awaits bytes, not
// requests: one read may bring a whole pipeline of them.
func (c *client) serve(co *future.Co) {
	defer c.unsubscribeFromAll()
	for !c.quit {
		data, err := c.receive(co)
		if err != nil {
			return
		}
		rest := c.answer(co, data)
		// These bytes are in the buffer, so reading them cannot fail.
		_, _ = future.Try(co, c.requests.ReadFull(len(data)-len(rest)))
	}
}

// answer obeys the complete requests in data, and returns the bytes that it has not used.
func (c *client) answer(co *future.Co, data []byte) []byte {
	for !c.quit {
		args, rest, err := c.parser.next(data)
		switch {
		case errors.Is(err, errIncomplete):
			return rest
		case err != nil: // we cannot know where the next request starts
			c.send(co, failure(err))
			c.quit = true
		default:
			c.send(co, c.execute(co, args))
		}
		data = rest
	}
	return data
}

// send waits while the buffer is full. So if a client does not read its replies, the
// server stops reading its requests, and it cannot fill the server's memory.
// Each send also takes budget, even for an empty reply, so a long pipeline yields.
func (c *client) send(co *future.Co, r reply) {
	if _, err := future.Try(co, c.replies.Write(r)); err != nil {
		c.quit = true
	}
}

// receive is the one place where a client is idle. It flushes the replies, a whole
// pipeline's in one write, and then waits for more bytes, passing on messages meanwhile.
// It returns all the bytes that the parser has not used, old and new.
func (c *client) receive(co *future.Co) ([]byte, error) {
	old := c.requests.Buffered()
	for {
		if err := future.Await(co, c.replies.Flush()); err != nil {
			return nil, err
		}
		// The branches that do not win lose nothing.
		stop, read := future.Case(c.server.stopping.Done()), future.Case(c.requests.PeekAtLeast(old+1))
		branches := append(make([]future.AnyBranch, 0, 3), stop, read)
		var message *future.Branch[future.Result[reply]]
		if c.subscriber.active() { // the others need not pay for this branch
			message = future.Case(c.subscriber.inbox.Recv())
			branches = append(branches, message)
		}
		switch future.Await(co, future.Choose(branches...)) {
		case stop:
			return nil, errStopping
		case read:
			return read.Value.Get()
		case message:
			next, _ := message.Value.Get() // nobody closes an inbox
			c.deliver(co, next)
			c.deliverWaiting(co)
		}
	}
}

func (c *client) deliver(co *future.Co, message reply) {
	c.subscriber.backlog.Add(-int64(len(message)))
	c.send(co, message)
}

// deliverWaiting delivers the messages that are in the inbox now.
func (c *client) deliverWaiting(co *future.Co) {
	for range c.subscriber.inbox.Len() {
		message, _ := c.subscriber.inbox.TryRecv(co)
		c.deliver(co, message)
	}
}

// hangUp sends the last replies. Closing with input unread would reset the
// connection, which can destroy replies that are still on their way. So hangUp
// first discards input until the peer closes or stops sending, for a second at
// most.
func (c *client) hangUp(co *future.Co) {
	if future.Await(co, c.replies.Flush()) != nil || c.conn.CloseWrite() != nil {
		return
	}
	_ = future.Await(co, timer.Within(time.Second, future.Async(func(co *future.Co) (err error) {
		discarded := make([]byte, 4096)
		for err == nil {
			_, err = future.Try(co, timer.TryTimeout(100*time.Millisecond, c.conn.Read(discarded)))
		}
		return err
	})))
}
