package browser

import (
	"encoding/json"
	"fmt"
	"time"

	"golang.org/x/net/websocket"
)

type object = map[string]any

// A connection carries one command at a time.
type connection struct {
	socket   *websocket.Conn
	messages *json.Decoder
	lastID   int

	// ConsoleErrors holds the errors that pages have logged or thrown.
	ConsoleErrors []string
}

func (c *connection) connect(socket *websocket.Conn) {
	c.socket, c.messages = socket, json.NewDecoder(socket)
}

// call sends a command, and decodes its answer into result unless that is nil.
func (c *connection) call(method string, params object, result any) error {
	c.lastID++
	if err := c.socket.SetDeadline(time.Now().Add(patience)); err != nil {
		return err
	}
	if err := websocket.JSON.Send(c.socket, object{"id": c.lastID, "method": method, "params": params}); err != nil {
		return fmt.Errorf("%s: %w", method, err)
	}
	for {
		var got struct {
			ID             int
			Error, Message string
			Result         json.RawMessage
			Params         struct{ Level, Text string }
		}
		switch err := c.messages.Decode(&got); {
		case err != nil:
			return fmt.Errorf("%s: %w", method, err)
		case got.Error != "":
			return fmt.Errorf("%s: %s: %s", method, got.Error, got.Message)
		case got.Params.Level == "error":
			c.ConsoleErrors = append(c.ConsoleErrors, got.Params.Text)
		case got.ID == c.lastID && result == nil:
			return nil
		case got.ID == c.lastID:
			return json.Unmarshal(got.Result, result)
		}
	}
}

// asJSON makes no promise of its own: without scripts, Firefox would never settle it.
const asJSON = `(function json(value) { return value instanceof Promise ? value.then(json) : JSON.stringify(value ?? null); })`

// evaluate runs an expression in a browsing context, and decodes its awaited value into result.
func (c *connection) evaluate(context, expression string, result any) error {
	var got struct {
		Result           struct{ Value string }
		ExceptionDetails *struct{ Text string }
	}
	err := c.call("script.evaluate", object{
		"expression": asJSON + "(" + expression + ")",
		"target":     object{"context": context}, "awaitPromise": true,
	}, &got)
	if err != nil {
		return err
	} else if got.ExceptionDetails != nil {
		return fmt.Errorf("in the page: %s", got.ExceptionDetails.Text)
	}
	return json.Unmarshal([]byte(got.Result.Value), result)
}
