package main

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"strconv"
	"strings"

	"github.com/edo/edo/final/future"
	"github.com/edo/edo/final/stream"
)

// A request that exceeds one of these limits is refused as soon as that is known.
const (
	maxLine    = 64 << 10 // bytes in an inline request
	maxArgs    = 1 << 16  // in a request, with the command's name
	maxRequest = 16 << 20 // bytes in all of its arguments
	maxHeader  = 32       // bytes in a line such as "$5\r\n"
)

var (
	errProtocol = errors.New("Protocol error") //nolint:staticcheck // Redis's words, which clients look for
	errTooLarge = fmt.Errorf("%w: a request may have at most %d arguments and %d bytes", errProtocol, maxArgs, maxRequest)
)

// readRequest returns the arguments of the next request. A blank one has none.
// Programs send an array of strings, each with its length:
//
//	*2\r\n$3\r\nGET\r\n$8\r\ngreeting\r\n
//
// Any other line is an inline request, as a person would type it.
func readRequest(co *future.Co, r *stream.BufferedReader) ([]string, error) {
	line, err := readLine(co, r, maxLine)
	if err != nil {
		return nil, err
	}
	digits, isArray := bytes.CutPrefix(line, []byte("*"))
	if !isArray {
		return splitInline(line)
	}
	count, err := parseInteger(string(digits))
	switch {
	case err != nil:
		return nil, fmt.Errorf("%w: invalid multibulk length", errProtocol)
	case count > maxArgs:
		return nil, errTooLarge
	case count <= 0:
		return nil, nil
	}

	args := make([]string, 0, min(count, 8)) // the client may never send that many
	for room := maxRequest; len(args) < int(count); {
		arg, err := readArgument(co, r, room)
		if err != nil {
			return nil, err
		}
		args, room = append(args, arg), room-len(arg)
	}
	return args, nil
}

func readArgument(co *future.Co, r *stream.BufferedReader, room int) (string, error) {
	header, err := readLine(co, r, maxHeader)
	if err != nil {
		return "", err
	}
	digits, isString := bytes.CutPrefix(header, []byte("$"))
	size, err := parseInteger(string(digits))
	switch {
	case !isString:
		return "", fmt.Errorf("%w: expected '$', got '%s'", errProtocol, cmp.Or(string(header), " ")[:1])
	case err != nil || size < 0:
		return "", fmt.Errorf("%w: invalid bulk length", errProtocol)
	case size > int64(room):
		return "", errTooLarge
	}
	data, err := future.Try(co, r.ReadFull(int(size)+len("\r\n")))
	if err != nil {
		return "", err
	}
	if string(data[size:]) != "\r\n" {
		return "", fmt.Errorf("%w: a string is not the %d bytes that it was said to be", errProtocol, size)
	}
	return string(data[:size]), nil
}

// readLine requires the newline: a request that was cut short must not be obeyed.
func readLine(co *future.Co, r *stream.BufferedReader, limit int) ([]byte, error) {
	line, err := future.Try(co, r.ReadUntil('\n', limit))
	if errors.Is(err, stream.ErrTooLong) {
		return nil, fmt.Errorf("%w: a line is longer than %d bytes", errProtocol, limit)
	}
	return bytes.TrimSuffix(bytes.TrimSuffix(line, []byte("\n")), []byte("\r")), err
}

const spaces = " \t\r\v\f"

// splitInline splits at spaces, by Redis's rules: an argument may end with a part
// that is 'quoted', or "quoted\n" with escapes.
func splitInline(line []byte) (args []string, err error) {
	line = bytes.TrimPrefix(line, []byte("\uFEFF")) // a file of commands may begin with a byte order mark
	for {
		if line = bytes.TrimLeft(line, spaces); len(line) == 0 {
			return args, nil
		}
		end := bytes.IndexAny(line, " \t\r\"'")
		if end < 0 {
			end = len(line)
		}
		arg, rest := string(line[:end]), line[end:]
		if len(rest) > 0 && (rest[0] == '"' || rest[0] == '\'') {
			var quoted []byte
			if quoted, rest, err = unquote(rest[0], rest[1:]); err != nil {
				return nil, err
			}
			arg += string(quoted)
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
