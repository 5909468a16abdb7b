package main

import (
	"bytes"
	"errors"
	"flag"
	"fmt"
	"io"
	"net"
	"runtime/debug"
	"strings"
	"sync"
	"time"

	future "github.com/edo/edo/chapters/01-future"
	executor "github.com/edo/edo/chapters/02-executor"
	waker "github.com/edo/edo/chapters/03-waker"
	reactor "github.com/edo/edo/chapters/04-reactor"
	budget "github.com/edo/edo/chapters/07-budget"
)

//edo:wrong chat.1 package-net "uses net.Listen, so this server does not run on your chapters"
func main() {
	addr := flag.String("addr", "127.0.0.1:7100", "")
	flag.Parse()
	listener, _ := net.Listen("tcp", *addr)
	fmt.Println("listening on", listener.Addr())
	for {
		conn, _ := listener.Accept()
		go io.WriteString(conn, greeting)
	}
}

//edo:wrong chat.1 goroutine-each "a goroutine or a thread for each connection"
func (s *server) admit(cx *future.Context, c *client) {
	s.hub.add(c)
	budget.Spawn(s.rt, cx, task(c.write))
	go waker.BlockOn(waker.NewExecutor(waker.NewCondParker()), task(c.read))
}

//edo:wrong chat.1 writer-is-not-woken "A join is announced to everyone"
func (o *outbox) put(cx *future.Context, line string) bool {
	o.mu.Lock()
	defer o.mu.Unlock()
	o.waiting = append(o.waiting, line...)
	return true
}

//edo:wrong chat.1 panics-at-a-short-join "c.name, c.room = words[0], words[1]"
func (s *server) admit(cx *future.Context, c *client) {
	budget.Spawn(s.rt, cx, task(c.write))
	budget.Spawn(s.rt, cx, task(func(co *executor.Co) {
		defer debug.PrintStack()
		c.read(co)
	}))
}

func (c *client) join(cx *future.Context, line string) {
	words := strings.Fields(line)
	c.name, c.room = words[0], words[1]
	c.hub.join(cx, c)
}

//edo:wrong chat.1 nil-in-an-async-body "name := nobody.name"
func (h *hub) say(cx *future.Context, c *client, text string) {
	var nobody *client
	name := nobody.name
	h.tell(cx, c.room, name+": "+text+"\n")
}

//edo:wrong chat.2 one-read-one-line "One read may hold several lines"
func (r *lineReader) next(co *executor.Co) (string, error) {
	n, err := executor.Try(co, budget.Read(r.conn, r.buffer))
	line, _, _ := bytes.Cut(r.buffer[:n], []byte("\n"))
	return string(line), err
}

//edo:wrong chat.2 limit-counts-the-ending "Its ending does not count"
func finish(line []byte) (string, error) {
	if len(line) > maxLine {
		return "", errTooLong
	}
	return strings.TrimSuffix(string(line), "\r"), nil
}

//edo:wrong chat.2 keeps-an-endless-line "keeps a line that is already too long"
func (r *lineReader) next(co *executor.Co) (string, error) {
	var line []byte
	for {
		piece, rest, ended := bytes.Cut(r.unread, []byte("\n"))
		line, r.unread = append(line, piece...), rest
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

//edo:wrong chat.3 reads-on-after-the-end "The server keeps running this code"
func (r *lineReader) next(co *executor.Co) (string, error) {
	var line []byte
	for {
		piece, rest, ended := bytes.Cut(r.unread, []byte("\n"))
		line, r.unread = append(line[:min(len(line), 2*maxLine)], piece...), rest
		if ended {
			return finish(line)
		}
		n, _ := executor.Try(co, budget.Read(r.conn, r.buffer))
		r.unread = r.buffer[:n]
	}
}

//edo:wrong chat.3 closes-at-eof "must get every line that it is owed"
func (c *client) leave(cx *future.Context) {
	c.conn.Close()
	c.hub.remove(cx, c)
	c.outbox.close(cx, "")
}

//edo:wrong chat.3 writer-is-never-told "the server closes the connection"
func (c *client) leave(cx *future.Context) { c.hub.remove(cx, c) }

//edo:wrong chat.3 writer-of-a-stranger-stays "their tasks are still there"
func (c *client) leave(cx *future.Context) {
	if c.room == "" {
		c.conn.Close()
		return
	}
	c.hub.remove(cx, c)
	c.outbox.close(cx, "")
}

//edo:wrong chat.4 speaker-writes-to-everyone "must not delay the others"
func (c *client) read(co *executor.Co) {
	for lines := newLineReader(c.conn); ; {
		line, err := lines.next(co)
		if err != nil {
			return
		}
		if c.room == "" {
			c.join(co.Context(), line)
			continue
		}
		for _, member := range c.hub.members(c.room) {
			executor.Await(co, budget.Write(member.conn, []byte(c.name+": "+line+"\n")))
		}
	}
}

func (h *hub) members(room string) (all []*client) {
	h.mu.Lock()
	defer h.mu.Unlock()
	for c := range h.rooms[room] {
		all = append(all, c)
	}
	return all
}

//edo:wrong chat.4 no-limit "bob has read nothing of 40 MiB"
const maxBehind = 1 << 40

//edo:wrong chat.4 only-marks-the-slow-client "even while its writer waits in Write"
func (c *client) send(cx *future.Context, line string) { c.outbox.put(cx, line) }

//edo:wrong chat.5 accept-ends-at-an-error "The server must accept again"
func (s *server) accept(listener *reactor.Listener) future.Future[struct{}] {
	return task(func(co *executor.Co) {
		for {
			conn, err := executor.Try(co, budget.Accept(listener))
			if err != nil {
				return
			}
			s.admit(co.Context(), &client{conn: conn, hub: s.hub})
		}
	})
}

//edo:wrong chat.5 accept-never-pauses "must pause between tries"
func (s *server) accept(listener *reactor.Listener) future.Future[struct{}] {
	return task(func(co *executor.Co) {
		for {
			conn, err := executor.Try(co, budget.Accept(listener))
			if errors.Is(err, net.ErrClosed) {
				return
			} else if err == nil {
				s.admit(co.Context(), &client{conn: conn, hub: s.hub})
			}
		}
	})
}

//edo:wrong chat.6 sleeps-through-the-grace "It does not wait for the grace to end"
func (s *server) shutDown(grace time.Duration) {
	s.hub.goodbye()
	time.Sleep(grace)
}

//edo:wrong chat.6 waits-for-ever "When the grace is over"
func (s *server) shutDown(time.Duration) {
	s.hub.goodbye()
	s.writers.Wait()
}

//edo:wrong chat.6 forgets-who-has-not-joined "even one that has not joined"
func (h *hub) goodbye() {
	h.mu.Lock()
	defer h.mu.Unlock()
	for _, room := range h.rooms {
		for c := range room {
			c.outbox.close(nil, "* server closing\n")
		}
	}
}

//edo:right chat.1 one-task-and-a-channel-of-lines
type outbox struct {
	lines *waker.Channel[string] // "" is the end

	mu     sync.Mutex
	behind int
	closed bool
}

func (s *server) admit(cx *future.Context, c *client) {
	c.outbox.lines = waker.NewChannel[string](1 << 30)
	s.hub.add(c)
	s.writers.Add(1)
	budget.Spawn(s.rt, cx, future.Join(task(c.read), task(func(co *executor.Co) {
		defer s.writers.Done()
		c.write(co)
	})))
}

func (o *outbox) push(line string) { o.lines.Send(line).Poll(future.NewContext(nil)) }

func (o *outbox) put(_ *future.Context, line string) bool {
	o.mu.Lock()
	defer o.mu.Unlock()
	if !o.closed {
		o.behind += len(line)
		o.push(line)
	}
	return o.behind < 16<<20
}

func (o *outbox) close(_ *future.Context, last string) {
	o.mu.Lock()
	defer o.mu.Unlock()
	if !o.closed {
		o.closed = true
		o.push(last)
		o.push("")
	}
}

func (o *outbox) take() future.Future[[]byte] {
	return executor.Async(func(co *executor.Co) []byte {
		line := executor.Await(co, budget.Recv(o.lines))
		o.mu.Lock()
		defer o.mu.Unlock()
		o.behind -= len(line)
		return []byte(line)
	})
}

//edo:wrong chat.2 trims-every-cr "only one"
func finish(line []byte) (string, error) {
	if line = bytes.TrimRight(line, "\r"); len(line) > maxLine {
		return "", errTooLong
	}
	return string(line), nil
}

//edo:wrong chat.3 a-leaver-stays-in-the-room "still holds"
func (h *hub) remove(cx *future.Context, c *client) {
	h.mu.Lock()
	defer h.mu.Unlock()
	delete(h.clients, c)
	c.outbox.close(cx, "")
	h.tell(cx, c.room, "* "+c.name+" left\n")
}
