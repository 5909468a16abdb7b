package main

import (
	"io"
	"net"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestAServerThatDidNotStoreAValueIsRefused(t *testing.T) {
	client, server := net.Pipe()
	defer client.Close()
	go func() {
		_, _ = io.CopyN(io.Discard, server, int64(len("GET 0\nGET 1\n")))
		_, _ = io.WriteString(server, "new\nold\n")
	}()
	assert.EqualError(t, askEachKey(client, 2, "GET %d\n", "new\n"), `for key 1 the server sent "old\n", and not "new\n"`)
}
