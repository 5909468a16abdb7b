package main

import (
	"bytes"
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"
	"time"

	"github.com/edo/edo/final/future"
)

var (
	errSyntax = errors.New("syntax error")
	errExpiry = errors.New("invalid expire time in 'set' command")
)

// A command returns its reply. Its arguments are parts of the read buffer, so it must copy
// any that it keeps.
type command struct {
	name            string
	run             func(c *client, co *future.Co, args [][]byte) reply
	fewest, most    int // arguments after the name
	whileSubscribed bool
}

var commands = []*command{
	{"ping", (*client).ping, 0, 1, true},
	{"echo", (*client).echo, 1, 1, false},
	{"get", (*client).get, 1, 1, false},
	{"set", (*client).set, 2, maxArgs, false},
	{"del", (*client).del, 1, maxArgs, false},
	{"incr", (*client).incr, 1, 1, false},
	{"publish", (*client).publish, 2, 2, false},
	{"subscribe", (*client).subscribe, 1, maxArgs, true},
	{"unsubscribe", (*client).unsubscribe, 0, maxArgs, true},
	{"quit", (*client).goodbye, 0, maxArgs, true},
}

func (c *client) execute(co *future.Co, request [][]byte) reply {
	if len(request) == 0 {
		return nil
	}
	name, args := request[0], request[1:]
	if is(name, "post") || is(name, "host:") { // any web page can make a browser send us a "form" of commands
		c.quit = true
		return failure(errors.New("this is not an HTTP server"))
	}
	i := slices.IndexFunc(commands, func(cmd *command) bool { return is(name, cmd.name) })
	if i < 0 {
		return failure(unknown(name, args))
	}
	cmd := commands[i]
	switch {
	case len(args) < cmd.fewest || len(args) > cmd.most:
		return failure(fmt.Errorf("wrong number of arguments for '%s' command", cmd.name))
	case c.subscriber.active() && !cmd.whileSubscribed:
		//nolint:staticcheck // Redis's words
		return failure(fmt.Errorf("Can't execute '%s': only (P|S)SUBSCRIBE / (P|S)UNSUBSCRIBE / PING / QUIT / RESET are allowed in this context", cmd.name))
	}
	return cmd.run(c, co, args)
}

// is ignores the case of ASCII letters only. To bytes.EqualFold alone, "ſet" is "set".
func is(word []byte, ascii string) bool {
	return len(word) == len(ascii) && bytes.EqualFold(word, []byte(ascii))
}

// unknown quotes about 128 bytes of the name, and as many of the arguments.
func unknown(name []byte, args [][]byte) error {
	const most = 128
	var quoted string
	for _, arg := range args {
		if room := most - len(quoted); room > 0 {
			quoted += "'" + string(arg[:min(len(arg), room)]) + "' "
		}
	}
	return fmt.Errorf("unknown command '%s', with args beginning with: %s", name[:min(len(name), most)], quoted)
}

func (c *client) ping(_ *future.Co, args [][]byte) reply {
	switch {
	case c.subscriber.active():
		return array(2, "pong", string(bytes.Join(args, nil)))
	case len(args) == 1:
		return bulk(args[0])
	}
	return pongReply
}

func (c *client) echo(_ *future.Co, args [][]byte) reply { return bulk(args[0]) }

func (c *client) goodbye(*future.Co, [][]byte) reply {
	c.quit = true
	return okReply
}

func (c *client) get(_ *future.Co, args [][]byte) reply { return c.server.store.get(args[0]) }

func (c *client) set(co *future.Co, args [][]byte) reply {
	ttl, err := parseTTL(args[2:])
	if err != nil {
		return failure(err)
	}
	c.server.store.set(co, args[0], args[1], ttl)
	return okReply
}

// parseTTL returns 0 if there are no options. One option may be repeated, and then
// only its last value counts.
func parseTTL(options [][]byte) (time.Duration, error) {
	if len(options) == 0 {
		return 0, nil
	}
	name, unit := "ex", time.Second
	if is(options[0], "px") {
		name, unit = "px", time.Millisecond
	}
	for option := range slices.Chunk(options, 2) {
		if len(option) < 2 || !is(option[0], name) {
			return 0, errSyntax
		}
	}
	n, err := parseInteger(options[len(options)-1])
	if err == nil && (n <= 0 || n > (math.MaxInt64-time.Now().UnixMilli())/unit.Milliseconds()) {
		err = errExpiry
	}
	return min(time.Duration(n), math.MaxInt64/unit) * unit, err // 292 years will do for anything longer
}

func (c *client) del(_ *future.Co, keys [][]byte) reply { return integer(c.server.store.delete(keys)) }

func (c *client) incr(_ *future.Co, args [][]byte) reply {
	n, err := c.server.store.increment(args[0])
	if err != nil {
		return failure(err)
	}
	return integer(n)
}

func (c *client) publish(co *future.Co, args [][]byte) reply {
	return integer(c.server.hub.publish(co, string(args[0]), string(args[1])))
}

func (c *client) subscribe(_ *future.Co, args [][]byte) (r reply) {
	for _, topic := range toStrings(args) {
		c.server.hub.subscribe(c.subscriber, topic)
		r = c.confirm(r, "subscribe", topic)
	}
	return r
}

// unsubscribe with no topics means all of them.
func (c *client) unsubscribe(co *future.Co, args [][]byte) (r reply) {
	topics := toStrings(args)
	if len(topics) == 0 {
		topics = slices.Sorted(maps.Keys(c.subscriber.topics))
	}
	if len(topics) == 0 {
		r = append(array(3, "unsubscribe"), nullReply...).header(':', 0)
	}
	for _, topic := range topics {
		c.server.hub.unsubscribe(c.subscriber, topic)
		r = c.confirm(r, "unsubscribe", topic)
	}
	c.deliverWaiting(co) // none may follow the confirmation
	return r
}

func (c *client) confirm(r reply, kind, topic string) reply {
	return r.header('*', 3).bulk([]byte(kind)).bulk([]byte(topic)).header(':', int64(len(c.subscriber.topics)))
}

func (c *client) unsubscribeFromAll() {
	for topic := range c.subscriber.topics {
		c.server.hub.unsubscribe(c.subscriber, topic)
	}
}

func toStrings(args [][]byte) (all []string) {
	for _, arg := range args {
		all = append(all, string(arg))
	}
	return all
}
