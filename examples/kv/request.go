package main

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// A request that exceeds one of these limits is refused as soon as that is known.
const (
	maxLine    = 64 << 10 // bytes in an inline request
	maxArgs    = 1 << 16  // in a request, with the command's name
	maxRequest = 16 << 20 // bytes in all of its arguments
	maxHeader  = 32       // bytes in a line such as "$5\r\n"
)

var (
	errIncomplete = errors.New("the rest of the request has not arrived")
	errProtocol   = errors.New("Protocol error") //nolint:staticcheck // Redis's words, which clients look for
	errTooLarge   = fmt.Errorf("%w: a request may have at most %d arguments and %d bytes", errProtocol, maxArgs, maxRequest)
)

// A parser finds the requests in a stream. Programs send an array of strings, each with
// its length:
//
//	*2\r\n$3\r\nGET\r\n$8\r\ngreeting\r\n
//
// Any other line is an inline request, as a person would type it.
//
// A parser never waits. When the bytes run out it keeps its place, so a request that
// arrives slowly is not parsed from its start again and again.
type parser struct {
	searched int // bytes of an unfinished line that hold no newline

	args    [][]byte  // of an array, so far
	few     [8][]byte // the first memory for args, so that most requests allocate nothing
	copied  int       // how many of args have been copied out of the buffer
	missing int       // arguments still to come
	room    int       // bytes left for them
}

// next returns the arguments of the first request in data, and the bytes that it has not
// used. After errIncomplete, call it again with those bytes and more.
//
// The arguments may be parts of data, and are valid until the next call. A blank request
// has none.
func (p *parser) next(data []byte) (args [][]byte, rest []byte, err error) {
	if p.missing == 0 {
		*p = parser{searched: p.searched} // the last request may be large: let it go
		line, rest, err := p.cutLine(data, maxLine)
		if err != nil {
			return nil, data, err
		}
		if data[0] != '*' {
			args, err := splitInline(line)
			return args, rest, err
		}
		if err := p.beginArray(line[1:]); err != nil {
			return nil, data, err
		}
		data = rest
	}
	for ; p.missing > 0; p.missing-- {
		arg, rest, err := p.cutArgument(data)
		if err != nil {
			p.copyArguments()
			return nil, data, err
		}
		p.args, p.room, data = append(p.args, arg), p.room-len(arg), rest
	}
	return p.args, data, nil
}

// copyArguments saves the arguments of an unfinished request: the next read may overwrite them.
func (p *parser) copyArguments() {
	for ; p.copied < len(p.args); p.copied++ {
		p.args[p.copied] = bytes.Clone(p.args[p.copied])
	}
}

func (p *parser) beginArray(digits []byte) error {
	count, err := parseInteger(digits)
	switch {
	case err != nil:
		return fmt.Errorf("%w: invalid multibulk length", errProtocol)
	case count > maxArgs:
		return errTooLarge
	case count > 0:
		p.args, p.missing, p.room = p.few[:0], int(count), maxRequest
	}
	return nil
}

func (p *parser) cutArgument(data []byte) (arg, rest []byte, err error) {
	header, data, err := p.cutLine(data, maxHeader)
	if err != nil {
		return nil, nil, err
	}
	if len(header) == 0 || header[0] != '$' {
		return nil, nil, fmt.Errorf("%w: expected '$', got '%s'", errProtocol, cmp.Or(string(header), " ")[:1])
	}
	size, err := parseInteger(header[1:])
	switch {
	case err != nil || size < 0:
		return nil, nil, fmt.Errorf("%w: invalid bulk length", errProtocol)
	case size > int64(p.room):
		return nil, nil, errTooLarge
	case len(data) < int(size)+len("\r\n"):
		return nil, nil, errIncomplete
	}
	arg, end, rest := data[:size], data[size:size+2], data[size+2:]
	if string(end) != "\r\n" {
		return nil, nil, fmt.Errorf("%w: a string is not the %d bytes that it was said to be", errProtocol, size)
	}
	return arg, rest, nil
}

// cutLine requires the newline: a request that was cut short must not be obeyed.
func (p *parser) cutLine(data []byte, limit int) (line, rest []byte, err error) {
	if i := bytes.IndexByte(data[p.searched:min(len(data), limit)], '\n'); i >= 0 {
		end := p.searched + i
		line, rest, p.searched = data[:end], data[end+1:], 0
		if end > 0 && line[end-1] == '\r' {
			line = line[:end-1]
		}
		return line, rest, nil
	}
	if len(data) >= limit {
		return nil, nil, fmt.Errorf("%w: a line is longer than %d bytes", errProtocol, limit)
	}
	p.searched = len(data)
	return nil, nil, errIncomplete
}

const spaces = " \t\r\v\f"

// splitInline splits at spaces, by Redis's rules: an argument may end with a part
// that is 'quoted', or "quoted\n" with escapes.
func splitInline(line []byte) (args [][]byte, err error) {
	line = bytes.TrimPrefix(line, []byte("\uFEFF")) // a file of commands may begin with a byte order mark
	for {
		if line = bytes.TrimLeft(line, spaces); len(line) == 0 {
			return args, nil
		}
		end := bytes.IndexAny(line, " \t\r\"'")
		if end < 0 {
			end = len(line)
		}
		arg, rest := line[:end], line[end:]
		if len(rest) > 0 && (rest[0] == '"' || rest[0] == '\'') {
			var quoted []byte
			if quoted, rest, err = unquote(rest[0], rest[1:]); err != nil {
				return nil, err
			}
			arg = slices.Concat(arg, quoted)
		}
		args, line = append(args, arg), rest
	}
}

var escapes = map[byte]byte{'n': '\n', 'r': '\r', 't': '\t', 'b': '\b', 'a': '\a'}

// unquote reads up to the closing quote, which must end the argument.
func unquote(quote byte, s []byte) (text, rest []byte, err error) {
	for len(s) > 0 && s[0] != quote {
		b, width := s[0], 1
		if b == '\\' && len(s) > 1 && (quote == '"' || s[1] == quote) {
			b, width = cmp.Or(escapes[s[1]], s[1]), 2
			if s[1] == 'x' && len(s) >= 4 {
				if n, err := strconv.ParseUint(string(s[2:4]), 16, 8); err == nil {
					b, width = byte(n), 4
				}
			}
		}
		text, s = append(text, b), s[width:]
	}
	if len(s) == 0 || len(s) > 1 && strings.IndexByte(spaces, s[1]) < 0 {
		return nil, nil, fmt.Errorf("%w: unbalanced quotes in request", errProtocol)
	}
	return text, s[1:], nil
}
