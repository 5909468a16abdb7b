package main

import (
	"errors"
	"fmt"
	"strconv"
	"strings"
	"unicode/utf8"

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

var errProtocol = errors.New("Protocol error") //nolint:staticcheck // Redis's words, which clients look for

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
	if !strings.HasPrefix(line, "*") {
		return splitInline(line)
	}
	count, err := parseLength(line, "*", maxArgs)
	if err != nil {
		return nil, err
	}

	args := make([]string, 0, min(count, 8)) // the client may never send that many
	for room := maxRequest; len(args) < count; {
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
	size, err := parseLength(header, "$", room)
	if err != nil {
		return "", err
	}
	data, err := future.Try(co, r.ReadFull(size+len("\r\n")))
	if err != nil {
		return "", err
	}
	if string(data[size:]) != "\r\n" {
		return "", fmt.Errorf("%w: a string is not the %d bytes that it was said to be", errProtocol, size)
	}
	return string(data[:size]), nil
}

// readLine requires the newline: a request that was cut short must not be obeyed.
func readLine(co *future.Co, r *stream.BufferedReader, limit int) (string, error) {
	line, err := future.Try(co, r.ReadUntil('\n', limit))
	if errors.Is(err, stream.ErrTooLong) {
		return "", fmt.Errorf("%w: a line is longer than %d bytes", errProtocol, limit)
	}
	return strings.TrimSuffix(strings.TrimSuffix(string(line), "\n"), "\r"), err
}

func parseLength(header, prefix string, limit int) (int, error) {
	digits, found := strings.CutPrefix(header, prefix)
	n, err := strconv.ParseUint(digits, 10, 64)
	switch {
	case !found || errors.Is(err, strconv.ErrSyntax):
		return 0, fmt.Errorf("%w: expected %s and a length, got %.32q", errProtocol, prefix, header)
	case n > uint64(limit):
		return 0, fmt.Errorf("%w: a request may have at most %d arguments and %d bytes", errProtocol, maxArgs, maxRequest)
	}
	return int(n), nil
}

const spaces = " \t"

// splitInline splits at spaces. An argument may be 'quoted', or "quoted\n" with
// Go's escapes.
func splitInline(line string) (args []string, err error) {

	line = strings.TrimPrefix(line, "\uFEFF") // a file of commands may begin with a byte order mark
	for {
		if line = strings.TrimLeft(line, spaces); line == "" {
			return args, nil
		}
		arg, rest, ok := cutArgument(line)
		if !ok || rest != "" && !strings.Contains(spaces, rest[:1]) {
			return nil, fmt.Errorf("%w: bad quoting at %.32q", errProtocol, line)
		}
		args, line = append(args, strings.Clone(arg)), rest // otherwise a key would keep its line alive
	}
}

func cutArgument(line string) (arg, rest string, ok bool) {
	switch line[0] {
	case '\'':
		return strings.Cut(line[1:], "'")
	case '"':
		quoted, _ := strconv.QuotedPrefix(line) // if that fails, so does Unquote
		arg, err := strconv.Unquote(quoted)
		return arg, line[len(quoted):], err == nil && utf8.ValidString(quoted) // Unquote changes invalid UTF-8
	}
	if end := strings.IndexAny(line, spaces); end >= 0 {
		return line[:end], line[end:], true
	}
	return line, "", true
}
