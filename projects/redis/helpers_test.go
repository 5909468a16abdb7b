package main_test

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/edo/edo/internal/kit/wire"
)

const (
	ok         = "+OK\r\n"
	pong       = "+PONG\r\n"
	null       = "$-1\r\n"
	notInteger = "-ERR value is not an integer or out of range\r\n"
	mib        = 1 << 20
)

func bulk(value string) string { return fmt.Sprintf("$%d\r\n%s\r\n", len(value), value) }

func integer(n int) string { return fmt.Sprintf(":%d\r\n", n) }

// array is the form of a request, and of a published message.
func array(items ...string) string {
	text := fmt.Sprintf("*%d\r\n", len(items))
	for _, item := range items {
		text += bulk(item)
	}
	return text
}

func request(words string) string { return array(strings.Fields(words)...) }

// A client speaks RESP.
type client struct {
	*wire.Client
	server *wire.Server
}

func dial(s *wire.Server, name string) client { return client{s.Dial(name), s} }

// do sends a command, given as words, and expects the reply.
func (c client) do(words, reply, cause string) {
	c.Send(request(words))
	c.Expect(reply, cause)
}

func (c client) set(key, value string, options ...string) {
	c.Send(array(append([]string{"SET", key, value}, options...)...))
	c.Expect(ok, "SET replies with the simple string OK.")
}

// expectError reads an error, of which only the start is fixed.
func (c client) expectError(start, cause string) {
	wanted := fmt.Sprintf("one line that starts with %q", start)
	if line := c.Line(wanted, cause); !strings.HasPrefix(line, start) || !strings.HasSuffix(line, "\r\n") {
		c.server.Fail(fmt.Sprintf("%s\n%s expected %s and ends with \\r\\n.", cause, c.Name, wanted))
	}
}

func (c client) readInteger(cause string) int {
	line := c.Line(`an integer, such as ":1\r\n"`, cause)
	n, _ := strconv.Atoi(strings.Trim(line, ":\r\n"))
	if line != integer(n) {
		c.server.Fail(cause + "\nThe last reply must be an integer.")
	}
	return n
}

func wrongNumber(name string) string {
	return "-ERR wrong number of arguments for '" + name + "' command\r\n"
}

func (c client) expectWrongNumber(commands ...string) {
	for _, words := range commands {
		c.do(words, wrongNumber(strings.ToLower(strings.Fields(words)[0])),
			"Too few or too many arguments get an error, with the command's name in lower case.")
	}
}
