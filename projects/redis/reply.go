package main

import (
	"strconv"
	"strings"
)

// A reply is RESP, ready to be written.
type reply string

const (
	crlf       = "\r\n"
	null reply = "$-1" + crlf
)

func simple(text string) reply { return reply("+" + text + crlf) }

// oneLine keeps a client's bytes from ending an error early.
var oneLine = strings.NewReplacer("\r", " ", "\n", " ")

func failure(text string) reply { return reply("-ERR " + oneLine.Replace(text) + crlf) }

func integer[N int | int64](n N) reply { return reply(":" + strconv.FormatInt(int64(n), 10) + crlf) }

func bulk(value string) reply { return reply("$" + strconv.Itoa(len(value)) + crlf + value + crlf) }

func array(items ...reply) reply {
	r := reply("*" + strconv.Itoa(len(items)) + crlf)
	for _, item := range items {
		r += item
	}
	return r
}
