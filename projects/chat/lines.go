package main

import (
	"bytes"
	"errors"

	executor "github.com/edo/edo/chapters/02-executor"
	reactor "github.com/edo/edo/chapters/04-reactor"
	budget "github.com/edo/edo/chapters/07-budget"
)

// maxLine does not count the line's ending.
const maxLine = 1024

var errTooLong = errors.New("line too long")

// A lineReader cuts a connection's bytes into lines.
type lineReader struct {
	conn   *reactor.Conn
	buffer []byte
	unread []byte // the end of the last read, within buffer
}

func newLineReader(conn *reactor.Conn) *lineReader {
	return &lineReader{conn: conn, buffer: make([]byte, 4096)}
}

// next returns the next line without its ending, or errTooLong in its place.
// Any other error is the connection's.
func (r *lineReader) next(co *executor.Co) (string, error) {
	var line []byte
	for {
		piece, rest, ended := bytes.Cut(r.unread, []byte("\n"))
		r.unread = rest
		if len(line) <= maxLine+len("\r") { // beyond that, the line is known to be too long
			line = append(line, piece...)
		}
		if ended {
			return finish(line)
		}
		n, err := executor.Try(co, budget.Read(r.conn, r.buffer))
		if err != nil {
			return "", err
		}
		r.unread = r.buffer[:n]
	}
}

func finish(line []byte) (string, error) {
	line = bytes.TrimSuffix(line, []byte("\r"))
	if len(line) > maxLine {
		return "", errTooLong
	}
	return string(line), nil
}
