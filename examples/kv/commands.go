package main

import (
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"
	"time"

	"github.com/edo/edo/final/future"
)

var (
	errSyntax = errors.New("syntax error")
	errExpiry = errors.New("invalid expire time in 'set' command")
)

// A command never waits, which is why it gets a Scope and not a Co. It adds to the
// client's replies, or returns an error to be added.
type command struct {
	run             func(c *client, s future.Scope, args []string) error
	fewest, most    int // arguments after the name
	whileSubscribed bool
}

var commands = map[string]command{
	"ping":        {(*client).ping, 0, 1, true},
	"echo":        {(*client).echo, 1, 1, false},
	"get":         {(*client).get, 1, 1, false},
	"set":         {(*client).set, 2, maxArgs, false},
	"del":         {(*client).del, 1, maxArgs, false},
	"incr":        {(*client).incr, 1, 1, false},
	"publish":     {(*client).publish, 2, 2, false},
	"subscribe":   {(*client).subscribe, 1, maxArgs, true},
	"unsubscribe": {(*client).unsubscribe, 0, maxArgs, true},
	"quit":        {(*client).goodbye, 0, 0, true},
}

func (c *client) execute(s future.Scope, request []string) {
	if len(request) == 0 {
		return
	}
	name, args := strings.ToLower(request[0]), request[1:]
	var err error
	switch cmd, known := commands[name]; {
	case name == "post" || name == "host:": // any web page can make a browser send us a "form" of commands
		c.quit, err = true, errors.New("this is not an HTTP server")
	case !known:
		err = fmt.Errorf("unknown command %.64q", request[0])
	case len(args) < cmd.fewest || len(args) > cmd.most:
		err = fmt.Errorf("wrong number of arguments for '%s' command", name)
	case c.subscriber != nil && !cmd.whileSubscribed:
		err = fmt.Errorf("cannot run '%s' while subscribed: only SUBSCRIBE, UNSUBSCRIBE, PING and QUIT", name)
	default:
		err = cmd.run(c, s, args)
	}
	if err != nil {
		c.replies.error(err)
	}
}

func (c *client) ping(_ future.Scope, args []string) error {
	switch {
	case c.subscriber != nil:
		c.replies.array(2, "pong", strings.Join(args, ""))
	case len(args) == 1:
		c.replies.string(args[0])
	default:
		c.replies.status("PONG")
	}
	return nil
}

func (c *client) echo(_ future.Scope, args []string) error {
	c.replies.string(args[0])
	return nil
}

func (c *client) goodbye(future.Scope, []string) error {
	c.quit = true
	c.replies.status("OK")
	return nil
}

func (c *client) get(_ future.Scope, args []string) error {
	if value, found := c.server.store.get(args[0]); found {
		c.replies.string(value)
	} else {
		c.replies.null()
	}
	return nil
}

func (c *client) set(s future.Scope, args []string) error {
	ttl, err := parseTTL(args[2:])
	if err == nil {
		c.server.store.set(s, args[0], args[1], ttl)
		c.replies.status("OK")
	}
	return err
}

var ttlUnits = map[string]time.Duration{"ex": time.Second, "px": time.Millisecond}

// parseTTL returns 0 if there are no options.
func parseTTL(options []string) (time.Duration, error) {
	if len(options) == 0 {
		return 0, nil
	}
	unit, known := ttlUnits[strings.ToLower(options[0])]
	if !known || len(options) != 2 {
		return 0, errSyntax
	}
	n, err := parseInteger(options[1])
	if err == nil && (n <= 0 || n > math.MaxInt64/int64(unit)) {
		err = errExpiry
	}
	return time.Duration(n) * unit, err
}

func (c *client) del(_ future.Scope, keys []string) error {
	c.replies.integer(c.server.store.delete(keys))
	return nil
}

func (c *client) incr(_ future.Scope, args []string) error {
	n, err := c.server.store.increment(args[0])
	if err == nil {
		c.replies.integer(n)
	}
	return err
}

func (c *client) publish(s future.Scope, args []string) error {
	c.replies.integer(c.server.hub.publish(s, args[0], args[1]))
	return nil
}

func (c *client) subscribe(_ future.Scope, topics []string) error {
	if c.subscriber == nil {
		c.subscriber = newSubscriber(c.conn.Drop)
	}
	for _, topic := range topics {
		c.server.hub.subscribe(c.subscriber, topic)
		c.replies.array(3, "subscribe", topic)
		c.replies.integer(int64(len(c.subscriber.topics)))
	}
	return nil
}

// unsubscribe with no topics means all of them.
func (c *client) unsubscribe(s future.Scope, topics []string) error {
	if c.subscriber == nil {
		c.subscriber = newSubscriber(c.conn.Drop)
	}
	if len(topics) == 0 {
		topics = slices.Sorted(maps.Keys(c.subscriber.topics))
	}
	if len(topics) == 0 {
		c.replies.array(3, "unsubscribe")
		c.replies.null()
		c.replies.integer(0)
	}
	for _, topic := range topics {
		c.server.hub.unsubscribe(c.subscriber, topic)
		c.takeMessages(s) // no message may follow the confirmation
		c.replies.array(3, "unsubscribe", topic)
		c.replies.integer(int64(len(c.subscriber.topics)))
	}
	if len(c.subscriber.topics) == 0 {
		c.subscriber = nil
	}
	return nil
}

func (c *client) unsubscribeFromAll() {
	if c.subscriber != nil {
		for topic := range c.subscriber.topics {
			c.server.hub.unsubscribe(c.subscriber, topic)
		}
	}
}
