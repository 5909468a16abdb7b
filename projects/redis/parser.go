package main

import (
	"bytes"
	"errors"
	"math"
	"strconv"
	"strings"
)

const (
	maxLine = 64 << 10
	maxBulk = 512 << 20
)

var (
	errLongLine = errors.New("too big inline request")
	errCount    = errors.New("invalid multibulk length")
	errLength   = errors.New("invalid bulk length")
	errNotBulk  = errors.New("expected '$'")
)

// A parser turns bytes into requests, wherever the reads happen to end. It holds
// only bytes that have arrived, and reserves nothing for a length that is announced.
type parser struct {
	unread  []byte
	args    []string // of the request that is under way
	missing int      // how many more it needs
}

func (p *parser) feed(data []byte) {
	if len(p.unread) == 0 {
		p.unread = nil // lets go of a buffer that grew for a large value
	}
	p.unread = append(p.unread, data...)
}

// next returns the next request, or nil if more bytes are needed. After an error
// the parser must not be used.
func (p *parser) next() ([]string, error) {
	for p.missing > 0 || len(p.args) == 0 {
		line, rest, found := bytes.Cut(p.unread, []byte("\n"))
		if len(line) > maxLine {
			return nil, errLongLine
		}
		if !found {
			return nil, nil
		}
		header := strings.TrimSuffix(string(line), "\r")
		if p.missing == 0 {
			if err := p.begin(header); err != nil {
				return nil, err
			}
			p.unread = rest
			continue
		}
		length, err := bulkLength(header)
		if err != nil || len(rest) < length+len(crlf) {
			return nil, err // the header stays unread until its value is complete
		}
		p.args = append(p.args, string(rest[:length]))
		p.unread = rest[length+len(crlf):]
		p.missing--
	}
	args := p.args
	p.args = nil
	return args, nil
}

// begin reads a request's first line: an array's header, or a whole inline command.
func (p *parser) begin(line string) error {
	digits, isArray := strings.CutPrefix(line, "*")
	if !isArray {
		p.args = strings.Fields(line)
		return nil
	}
	count, ok := parseInteger(digits)
	if !ok || count > math.MaxInt32 {
		return errCount
	}
	p.missing = int(max(count, 0))
	return nil
}

func bulkLength(header string) (int, error) {
	digits, isBulk := strings.CutPrefix(header, "$")
	if !isBulk {
		return 0, errNotBulk
	}
	length, ok := parseInteger(digits)
	if !ok || length < 0 || length > maxBulk {
		return 0, errLength
	}
	return int(length), nil
}

// parseInteger accepts only the usual way to write a number: not "+1" or "01".
func parseInteger(text string) (int64, bool) {
	n, err := strconv.ParseInt(text, 10, 64)
	return n, err == nil && strconv.FormatInt(n, 10) == text
}
