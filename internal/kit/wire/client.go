package wire

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"net"
	"os"
	"slices"
	"time"

	"github.com/stretchr/testify/require"
)

// A Client is one TCP connection to the server. It reads only while the test
// expects something.
type Client struct {
	Name string

	server *Server
	conn   *net.TCPConn
	sent   int
	unread []byte
	room   int   // for reading; it starts small, because there may be a thousand clients
	ended  error // why nothing more will arrive; nil while the connection is open
}

// Dial connects a client. Its name stands for it in messages.
func (s *Server) Dial(name string) *Client {
	s.t.Helper()
	s.exchange.note(name, "connects")
	conn, err := net.DialTimeout("tcp4", s.addr.String(), frozenAfter)
	if err != nil {
		s.Fail(fmt.Sprintf("%s could not connect: %v.\nThe server must listen until it gets SIGINT.", name, err))
	}
	s.t.Cleanup(func() { conn.Close() })
	return &Client{Name: name, server: s, conn: conn.(*net.TCPConn)}
}

// Listening reports whether a new client can connect. Call it only while another
// client is connected: that keeps the port from being given to another program.
func (s *Server) Listening() bool {
	conn, err := net.DialTimeout("tcp4", s.addr.String(), frozenAfter)
	if err == nil {
		conn.Close()
	}
	return err == nil
}

// kernelRoom is how many bytes every kernel takes for a server that reads nothing.
const kernelRoom = 8 << 10

// Send writes all of text. If the server has closed the connection, the next check says so.
func (c *Client) Send(text string) {
	s := c.server
	s.t.Helper()
	s.exchange.data(c.Name, "sends", text)
	if c.sent += len(text); c.sent <= kernelRoom {
		_, _ = io.WriteString(c.conn, text)
		return
	}
	// The writes have no deadline: on Windows, one that is cut short cannot say how much it sent.
	for piece := range slices.Chunk([]byte(text), 32<<10) {
		var err error
		written := make(chan struct{})
		go func() {
			_, err = c.conn.Write(piece)
			close(written)
		}()
		s.await("The server has stopped reading what "+c.Name+" sends. Is the task that reads it waiting for something else?", closes(written))
		if err != nil {
			return
		}
	}
}

// Trickle sends a short text a byte at a time, so that each byte is a read of its own.
func (c *Client) Trickle(text string) {
	s := c.server
	s.t.Helper()
	s.exchange.data(c.Name, "sends, byte by byte,", text)
	for i := range len(text) {
		_, _ = c.conn.Write([]byte{text[i]}) // the kernel has room for so little
		s.Settle()
	}
}

// fill waits for more bytes. It returns false if the connection has ended.
func (c *Client) fill(cause string) bool {
	c.server.t.Helper()
	had := len(c.unread)
	if had == cap(c.unread) {
		c.room = min(2*c.room+512, 1<<20)
		c.unread = slices.Grow(c.unread, c.room)
	}
	c.server.await(cause, func() bool {
		if c.ended != nil {
			return true
		}
		_ = c.conn.SetReadDeadline(time.Now().Add(tick)) // if this fails, so does Read
		n, err := c.conn.Read(c.unread[had:cap(c.unread)])
		c.unread = c.unread[:had+n]
		if !errors.Is(err, os.ErrDeadlineExceeded) {
			c.ended = err
		}
		return n > 0 || c.ended != nil
	})
	return len(c.unread) > had
}

// Expect reads exactly want.
func (c *Client) Expect(want, cause string) {
	s := c.server
	s.t.Helper()
	matched := 0
	s.exchange.open = func() string { return c.contrast(want, matched) }
	for matched < len(want) {
		if matched == len(c.unread) && !c.fill(cause) {
			s.Fail(cause)
		}
		matched += sharedPrefix(want[matched:], c.unread[matched:])
		if matched < min(len(want), len(c.unread)) {
			s.Fail(cause)
		}
	}
	c.take(matched)
}

// Line reads up to and including the next "\n". The `wanted` parameter
// describes the line, for a failure's message.
func (c *Client) Line(wanted, cause string) string {
	s := c.server
	s.t.Helper()
	s.exchange.open = func() string { return c.describe(wanted, 0) }
	for {
		if i := bytes.IndexByte(c.unread, '\n'); i >= 0 {
			return c.take(i + 1)
		}
		if len(c.unread) > 1<<20 || !c.fill(cause) {
			s.Fail(cause)
		}
	}
}

// ExpectEnd checks that the server closes the connection, and sends nothing more.
func (c *Client) ExpectEnd(cause string) {
	s := c.server
	s.t.Helper()
	s.exchange.open = func() string { return c.describe(theEnd, 0) }
	if len(c.unread) > 0 || c.fill(cause) {
		s.Fail(cause)
	}
	s.exchange.note(c.Name, "gets "+theEnd)
}

// Drain discards what arrives until the server closes the connection.
func (c *Client) Drain(cause string) {
	s := c.server
	s.t.Helper()
	s.exchange.open = func() string { return c.describe("any bytes, and then "+theEnd, 0) }
	for c.unread = make([]byte, 0, 64<<10); c.fill(cause); {
		c.unread = c.unread[:0]
	}
	s.exchange.note(c.Name, "gets "+theEnd)
}

func (c *Client) take(n int) string {
	text := string(c.unread[:n])
	c.unread = c.unread[n:]
	c.server.exchange.data(c.Name, "gets", text)
	return text
}

// CloseWrite tells the server that c will send no more. It can still read.
func (c *Client) CloseWrite() {
	c.server.exchange.note(c.Name, "closes its sending side")
	_ = c.conn.CloseWrite() // if the server has closed already, the next check says so
}

// Close ends the connection.
func (c *Client) Close() {
	c.server.exchange.note(c.Name, "closes")
	c.conn.Close()
}

// Reset ends the connection rudely. The server's next Read gives an error that is not io.EOF.
func (c *Client) Reset() {
	c.server.exchange.note(c.Name, "resets its connection")
	require.NoError(c.server.t, c.conn.SetLinger(0))
	c.conn.Close()
}

const theEnd = "the end of the connection"

// contrast shows what was wanted and what came, from a little before they differ.
func (c *Client) contrast(want string, matched int) string {
	if matched < maxQuoted*2/3 {
		return c.describe(quote(want), 0)
	}
	from := matched - maxQuoted/4
	return fmt.Sprintf("The first %d of %d bytes were right. From byte %d:\n", matched, len(want), from) +
		c.describe(quote(want[from:]), from)
}

func (c *Client) describe(wanted string, from int) string {
	got := "nothing"
	if len(c.unread) > from {
		got = quote(string(c.unread[from:]))
	}
	if errors.Is(c.ended, io.EOF) {
		got += ", and then " + theEnd
	} else if c.ended != nil {
		got += ", and then the connection was reset"
	}
	return fmt.Sprintf("%s expected %s\n%*s      got %s", c.Name, wanted, len(c.Name), "", got)
}

func sharedPrefix(want string, got []byte) int {
	n := min(len(want), len(got))
	if want[:n] == string(got[:n]) {
		return n
	}
	i := 0
	for want[i] == got[i] {
		i++
	}
	return i
}
