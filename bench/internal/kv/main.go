// Kv is examples/kv on goroutines, cut down to what the benchmark sends: SET without
// options and GET, as arrays. For those it has the same limits, and its store too
// is one map under one mutex.
package main

import (
	"bufio"
	"bytes"
	"errors"
	"flag"
	"fmt"
	"net"
	"strconv"
	"sync"

	"github.com/edo/edo/bench/internal/job"
)

const (
	maxArgs    = 1 << 16
	maxRequest = 16 << 20
)

var (
	errProtocol = errors.New("protocol error")

	okReply      = []byte("+OK\r\n")
	nullReply    = []byte("$-1\r\n")
	unknownReply = []byte("-ERR this server has only SET key value, and GET key\r\n")
)

func main() {
	addr := flag.String("addr", "127.0.0.1:6380", "listen on `HOST:PORT`")
	flag.Parse()
	listener := job.Must(net.Listen("tcp", *addr))
	fmt.Println("listening on", listener.Addr())
	s := &store{entries: map[string]*entry{}}
	for {
		go s.serve(job.Must(listener.Accept()))
	}
}

type store struct {
	mu      sync.Mutex
	entries map[string]*entry
}

// An entry holds a value as a reply, ready for any number of GETs to share.
type entry struct{ reply []byte }

func (s *store) serve(conn net.Conn) {
	defer conn.Close()
	replies := bufio.NewWriter(conn)
	requests := parser{in: bufio.NewReader(flushFirst{conn, replies})}
	for {
		args, err := requests.next()
		if err == nil {
			_, err = replies.Write(s.execute(args))
		}
		if err != nil {
			return
		}
	}
}

// flushFirst sends the replies when the requests have run out: a whole pipeline's in one write.
type flushFirst struct {
	conn    net.Conn
	replies *bufio.Writer
}

func (f flushFirst) Read(buf []byte) (int, error) {
	if err := f.replies.Flush(); err != nil {
		return 0, err
	}
	return f.conn.Read(buf)
}

func (s *store) execute(args [][]byte) []byte {
	switch {
	case len(args) == 2 && bytes.EqualFold(args[0], []byte("get")):
		return s.get(args[1])
	case len(args) == 3 && bytes.EqualFold(args[0], []byte("set")):
		s.set(args[1], args[2])
		return okReply
	}
	return unknownReply
}

func (s *store) get(key []byte) []byte {
	s.mu.Lock()
	defer s.mu.Unlock()
	if e := s.entries[string(key)]; e != nil {
		return e.reply
	}
	return nullReply
}

func (s *store) set(key, value []byte) {
	reply := append(make([]byte, 0, len("$16777216\r\n\r\n")+len(value)), '$')
	reply = append(strconv.AppendInt(reply, int64(len(value)), 10), "\r\n"...)
	reply = append(append(reply, value...), "\r\n"...)
	s.mu.Lock()
	defer s.mu.Unlock()
	if e := s.entries[string(key)]; e != nil {
		e.reply = reply
	} else {
		s.entries[string(key)] = &entry{reply}
	}
}

// A parser uses its memory again for each request.
type parser struct {
	in   *bufio.Reader
	text []byte
	args [][]byte // parts of text
}

func (p *parser) next() ([][]byte, error) {
	p.text, p.args = p.text[:0], p.args[:0]
	count, err := p.header('*', maxArgs)
	for room := maxRequest; err == nil && len(p.args) < count; {
		var arg []byte
		arg, err = p.argument(room)
		p.args, room = append(p.args, arg), room-len(arg)
	}
	return p.args, err
}

func (p *parser) argument(room int) ([]byte, error) {
	size, err := p.header('$', room)
	if err != nil {
		return nil, err
	}
	start := len(p.text)
	for end := start + size + len("\r\n"); len(p.text) < end; {
		part, err := p.in.Peek(min(end-len(p.text), p.in.Size()))
		if err != nil {
			return nil, err
		}
		p.text = append(p.text, part...)
		_, _ = p.in.Discard(len(part)) // they are in the buffer
	}
	if string(p.text[start+size:]) != "\r\n" {
		return nil, errProtocol
	}
	return p.text[start : start+size], nil
}

// header reads a line such as "$5\r\n", and returns its number.
func (p *parser) header(kind byte, most int) (int, error) {
	line, err := p.in.ReadSlice('\n')
	if err != nil {
		return 0, err
	}
	n, err := strconv.Atoi(string(bytes.TrimSuffix(line[1:], []byte("\r\n"))))
	if line[0] != kind || err != nil || n < 0 || n > most {
		return 0, errProtocol
	}
	return n, nil
}
