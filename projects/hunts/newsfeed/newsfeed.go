// Package newsfeed receives headlines from a server. A message is one byte that
// gives a length, and then that many bytes of text. An empty message is a ping,
// or the answer to one.
package newsfeed

import (
	"errors"
	"time"

	future "github.com/edo/edo/chapters/01-future"
	executor "github.com/edo/edo/chapters/02-executor"
	budget "github.com/edo/edo/chapters/07-budget"
)

const (
	// Quiet is how long the client waits for a whole message before it pings.
	Quiet = 5 * time.Second
	// Pings is how many pings in a row may go unanswered.
	Pings = 3
)

// ErrSilent means that the server has stopped answering.
var ErrSilent = errors.New("the server is silent")

// A Conn is a connection, such as chapter 4's. A Read that is dropped before
// it is Ready has taken no bytes.
type Conn interface {
	Read(buffer []byte) future.Future[future.Result[int]]
	Write(data []byte) future.Future[future.Result[int]]
}

// A Client is one connection to the server. It is for one task.
type Client struct {
	rt      *budget.Runtime
	conn    Conn
	chunk   [16]byte
	unread  []byte // has come from conn, and has not been taken
	strikes int    // pings since the last message
}

// New returns a client that talks over conn.
func New(rt *budget.Runtime, conn Conn) *Client { return &Client{rt: rt, conn: conn} }

// take removes n unread bytes, and returns them.
func (c *Client) take(n int) []byte {
	taken := c.unread[:n:n]
	c.unread = c.unread[n:]
	return taken
}

// message returns the future of the next message's text.
func (c *Client) message() future.Future[future.Result[string]] {
	return executor.Async(func(co *executor.Co) future.Result[string] {
		if err := c.fill(co, 1); err != nil {
			return future.Result[string]{Err: err}
		}
		size := 1 + int(c.unread[0])
		if err := c.fill(co, size); err != nil {
			return future.Result[string]{Err: err}
		}
		return future.Result[string]{Value: string(c.take(size)[1:])}
	})
}

// fill reads until at least n bytes are unread.
func (c *Client) fill(co *executor.Co, n int) error {
	for len(c.unread) < n {
		got, err := executor.Try(co, budget.Charge(c.conn.Read(c.chunk[:])))
		if err != nil {
			return err
		}
		c.unread = append(c.unread, c.chunk[:got]...)
	}
	return nil
}

// Listen shows each headline, until the connection fails or the server is silent.
func (c *Client) Listen(show func(headline string)) future.Future[error] {
	return executor.Async(func(co *executor.Co) error {
		for {
			message, late := executor.Try(co, budget.Timeout(c.rt.Timers, Quiet, c.message()))
			if late != nil {
				if err := c.ping(co); err != nil {
					return err
				}
				continue
			}
			if message.Err != nil {
				return message.Err
			}
			c.strikes = 0
			if message.Value != "" {
				show(message.Value)
			}
		}
	})
}

func (c *Client) ping(co *executor.Co) error {
	if c.strikes++; c.strikes > Pings {
		return ErrSilent
	}
	_, err := executor.Try(co, c.conn.Write([]byte{0}))
	return err
}
