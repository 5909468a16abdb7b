package main

import (
	"bytes"
	"slices"
	"strconv"
	"strings"
)

// A reply is bytes for a client, in version 2 of Redis's protocol. Once built, it never
// changes. So a value or a message is encoded once, and all its clients share it.
type reply []byte

var (
	okReply   = reply("+OK\r\n")
	pongReply = reply("+PONG\r\n")
	nullReply = reply("$-1\r\n")
)

// bulkFrame is the most that bulk adds to a string.
const bulkFrame = len("$16777216\r\n\r\n")

func integer(n int64) reply { return make(reply, 0, 16).header(':', n) }
func bulk(s []byte) reply   { return make(reply, 0, bulkFrame+len(s)).bulk(s) }

// array begins an array of size elements, and adds the first few.
func array(size int64, first ...string) reply {
	r := make(reply, 0, 64).header('*', size)
	for _, s := range first {
		r = r.bulk([]byte(s))
	}
	return r
}

// An error ends at the first newline, and may quote a client's text.
var oneLine = strings.NewReplacer("\r", " ", "\n", " ")

func failure(err error) reply { return reply("-ERR " + oneLine.Replace(err.Error()) + "\r\n") }

func (r reply) header(kind byte, n int64) reply {
	return append(strconv.AppendInt(append(r, kind), n, 10), "\r\n"...)
}

func (r reply) bulk(s []byte) reply {
	r = slices.Grow(r, bulkFrame+len(s)).header('$', int64(len(s)))
	return append(append(r, s...), "\r\n"...)
}

// text returns what was given to bulk.
func (r reply) text() []byte { return r[bytes.IndexByte(r, '\n')+1 : len(r)-len("\r\n")] }
