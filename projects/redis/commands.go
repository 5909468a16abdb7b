package main

import (
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"

	future "github.com/edo/edo/chapters/01-future"
)

// A command never awaits, so it may use ordinary locks.
type command struct {
	least, most     int // arguments, not counting the name
	whileSubscribed bool
	run             func(c *client, cx *future.Context, args []string) reply
}

const many = math.MaxInt

var commands = map[string]command{
	"ping":        {0, 1, true, (*client).ping},
	"echo":        {1, 1, false, (*client).echo},
	"get":         {1, 1, false, (*client).get},
	"set":         {2, many, false, (*client).set},
	"del":         {1, many, false, (*client).del},
	"incr":        {1, 1, false, (*client).incr},
	"pttl":        {1, 1, false, (*client).pttl},
	"publish":     {2, 2, false, (*client).publish},
	"subscribe":   {1, many, true, (*client).subscribe},
	"unsubscribe": {0, many, true, (*client).unsubscribe},
}

func (c *client) execute(cx *future.Context, request []string) reply {
	name, args := strings.ToLower(request[0]), request[1:]
	cmd, known := commands[name]
	switch {
	case !known:
		return failure(fmt.Sprintf("unknown command '%.128s'", request[0]))
	case len(args) < cmd.least || len(args) > cmd.most:
		return failure("wrong number of arguments for '" + name + "' command")
	case len(c.channels) > 0 && !cmd.whileSubscribed:
		return failure("Can't execute '" + name + "': only SUBSCRIBE / UNSUBSCRIBE / PING are allowed in this context")
	}
	return cmd.run(c, cx, args)
}

func (c *client) ping(_ *future.Context, args []string) reply {
	switch {
	case len(c.channels) > 0:
		return array(bulk("pong"), bulk(strings.Join(args, "")))
	case len(args) == 1:
		return bulk(args[0])
	}
	return simple("PONG")
}

func (c *client) echo(_ *future.Context, args []string) reply { return bulk(args[0]) }

func (c *client) get(_ *future.Context, args []string) reply {
	if value, found := c.server.store.get(args[0]); found {
		return bulk(value)
	}
	return null
}

var millisecondsIn = map[string]int64{"ex": 1000, "px": 1}

func (c *client) set(_ *future.Context, args []string) reply {
	deadline := never
	if options := args[2:]; len(options) > 0 {
		unit := millisecondsIn[strings.ToLower(options[0])]
		if unit == 0 || len(options) != 2 {
			return failure("syntax error")
		}
		n, ok := parseInteger(options[1])
		if !ok {
			return failure(errNotInteger.Error())
		}
		start := now()
		if n <= 0 || n >= (never-start)/unit {
			return failure("invalid expire time in 'set' command")
		}
		deadline = start + n*unit
	}
	c.server.store.set(args[0], args[1], deadline)
	return simple("OK")
}

func (c *client) del(_ *future.Context, keys []string) reply {
	return integer(c.server.store.del(keys))
}

func (c *client) incr(_ *future.Context, args []string) reply {
	n, err := c.server.store.incr(args[0])
	if err != nil {
		return failure(err.Error())
	}
	return integer(n)
}

func (c *client) pttl(_ *future.Context, args []string) reply {
	deadline, found := c.server.store.deadline(args[0])
	switch {
	case !found:
		return integer(-2)
	case deadline == never:
		return integer(-1)
	}
	return integer(max(deadline-now(), 0))
}

func (c *client) publish(cx *future.Context, args []string) reply {
	channel := args[0]
	return integer(c.server.broker.publish(cx, channel, array(bulk("message"), bulk(channel), bulk(args[1]))))
}

// subscribe adds its replies itself: each must be in the outbox before the
// channel's first message can be.
func (c *client) subscribe(_ *future.Context, channels []string) reply {
	for _, channel := range channels {
		c.channels[channel] = true
		c.outbox.add(array(bulk("subscribe"), bulk(channel), integer(len(c.channels))))
		c.server.broker.subscribe(channel, c)
	}
	return ""
}

func (c *client) unsubscribe(_ *future.Context, channels []string) reply {
	if len(channels) == 0 {
		channels = slices.Sorted(maps.Keys(c.channels))
	}
	if len(channels) == 0 {
		return array(bulk("unsubscribe"), null, integer(0))
	}
	for _, channel := range channels {
		c.server.broker.unsubscribe(channel, c)
		delete(c.channels, channel)
		c.outbox.add(array(bulk("unsubscribe"), bulk(channel), integer(len(c.channels))))
	}
	return ""
}
