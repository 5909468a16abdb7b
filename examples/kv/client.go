package main

import (
	"errors"
	"time"

	"github.com/edo/edo/final/future"
	"github.com/edo/edo/final/socket"
	"github.com/edo/edo/final/stream"
	"github.com/edo/edo/final/timer"
)

// flushAt is how many bytes of replies may gather. If a client does not read them,
// the server stops reading its requests, so it cannot fill the server's memory.
const flushAt = 64 << 10

var errStopping = errors.New("the server is stopping")

// A client is one connection. It belongs to one task.
type client struct {
	server     *server
	conn       *socket.Conn
	replies    replies
	subscriber *subscriber // nil unless it is subscribed to something
	quit       bool
}

// serve answers requests until the connection or the server ends.
func (c *client) serve(co *future.Co) {
	defer c.unsubscribeFromAll()
	requests := stream.NewBufferedReader(c)
	for !c.quit {
		args, err := readRequest(co, requests)
		if err != nil {
			if errors.Is(err, errProtocol) { // we cannot know where the next request starts
				c.replies.error(err)
			}
			return
		}
		c.execute(co, args)
		if len(c.replies) >= flushAt && c.flush(co) != nil {
			return
		}
	}
}

// Read is called when the requests in the buffer have run out, so it is the one
// place where a client is idle. It sends the replies, a whole pipeline's in one
// write, and then waits for more bytes, passing on messages meanwhile.
func (c *client) Read(buf []byte) stream.Count {
	return future.Async(func(co *future.Co) future.Result[int] {
		for {
			c.takeMessages(co)
			if err := c.flush(co); err != nil {
				return future.Result[int]{Err: err}
			}
			// Read and nextMessage lose nothing when they lose the race.
			events := []stream.Count{c.stopping(), c.conn.Read(buf)}
			if c.subscriber != nil {
				events = append(events, c.nextMessage())
			}
			if got := future.Await(co, future.Race(events...)); got.Value > 0 || got.Err != nil {
				return got
			}
		}
	})
}

// stopping is a read that fails when the server stops.
func (c *client) stopping() stream.Count {
	return future.Map(c.server.stopping.Subscribe().Changed(), func(future.Result[struct{}]) future.Result[int] {
		return future.Result[int]{Err: errStopping}
	})
}

// nextMessage is a read of no bytes, which ends when a message has joined the replies.
func (c *client) nextMessage() stream.Count {
	return future.Map(c.subscriber.inbox.Recv(), func(message future.Result[replies]) future.Result[int] {
		c.deliver(message.Value)
		return future.Result[int]{Err: message.Err}
	})
}

// takeMessages adds the messages that are waiting now to the replies.
func (c *client) takeMessages(s future.Scope) {
	if c.subscriber == nil {
		return
	}
	for range c.subscriber.inbox.Len() {
		message, _ := c.subscriber.inbox.TryRecv(s)
		c.deliver(message)
	}
}

func (c *client) deliver(message replies) {
	c.subscriber.backlog.Add(-int64(len(message)))
	c.replies = append(c.replies, message...)
}

func (c *client) flush(co *future.Co) error {
	if len(c.replies) == 0 {
		return nil
	}
	_, err := future.Try(co, c.conn.Write(c.replies))
	if c.replies = c.replies[:0]; cap(c.replies) > 2*flushAt {
		c.replies = nil // one large reply is no reason to keep a large buffer
	}
	return err
}

// hangUp sends the last replies. Closing with input unread would reset the
// connection, which can destroy replies that are still on their way. So hangUp
// first discards input until the peer closes or stops sending, for a second at
// most.
func (c *client) hangUp(co *future.Co) {
	if c.flush(co) != nil || c.conn.CloseWrite() != nil {
		return
	}
	future.Await(co, timer.Timeout(time.Second, future.Async(func(co *future.Co) (err error) {
		discarded := make([]byte, 4096)
		for err == nil {
			_, err = future.Try(co, timer.TryTimeout(100*time.Millisecond, c.conn.Read(discarded)))
		}
		return err
	})))
}
