package main

import (
	"errors"
	"strings"

	future "github.com/edo/edo/chapters/01-future"
	executor "github.com/edo/edo/chapters/02-executor"
	reactor "github.com/edo/edo/chapters/04-reactor"
	budget "github.com/edo/edo/chapters/07-budget"
)

const greeting = "* who and where?\n"

// A client is one connection.
type client struct {
	conn   *reactor.Conn
	hub    *hub
	outbox outbox

	name, room string // empty until it joins; only its reading task uses them
}

// send never waits. If c is too far behind it closes the connection, which
// wakes both of c's tasks with an error.
func (c *client) send(cx *future.Context, line string) {
	if !c.outbox.put(cx, line) {
		c.conn.Close()
	}
}

// read is the task that acts on c's lines.
func (c *client) read(co *executor.Co) {
	lines := newLineReader(c.conn)
	for {
		line, err := lines.next(co)
		switch {
		case errors.Is(err, errTooLong):
			c.send(co.Context(), "! line too long\n")
		case err != nil:
			c.leave(co.Context())
			return
		case c.room == "":
			c.join(co.Context(), line)
		default:
			c.hub.say(co.Context(), c, line)
		}
	}
}

func (c *client) join(cx *future.Context, line string) {
	words := strings.Fields(line)
	if len(words) != 2 {
		c.send(cx, "! say NAME ROOM\n")
		return
	}
	c.name, c.room = words[0], words[1]
	c.hub.join(cx, c)
}

// leave does not close the connection: the writer may still owe c some lines.
func (c *client) leave(cx *future.Context) {
	c.hub.remove(cx, c)
	c.outbox.close(cx, "")
}

// write is the task that empties c's outbox. No other task writes to the connection.
func (c *client) write(co *executor.Co) {
	defer c.conn.Close()
	for batch := []byte(greeting); len(batch) > 0; batch = executor.Await(co, c.outbox.take()) {
		if _, err := executor.Try(co, budget.Write(c.conn, batch)); err != nil {
			return
		}
	}
}
