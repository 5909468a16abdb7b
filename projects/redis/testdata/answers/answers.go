package main

import (
	"container/heap"
	"flag"
	"fmt"
	"math"
	"net"
	"strconv"
	"strings"
	"time"

	future "github.com/edo/edo/chapters/01-future"
	executor "github.com/edo/edo/chapters/02-executor"
	waker "github.com/edo/edo/chapters/03-waker"
	reactor "github.com/edo/edo/chapters/04-reactor"
	budget "github.com/edo/edo/chapters/07-budget"
)

//edo:wrong redis.1 package-net "uses net.Listen, so this server does not run on your chapters"
func main() {
	addr := flag.String("addr", "127.0.0.1:7200", "")
	flag.Parse()
	listener, _ := net.Listen("tcp", *addr)
	fmt.Println("listening on", listener.Addr())
	for {
		conn, _ := listener.Accept()
		go fmt.Fprint(conn, simple("PONG"))
	}
}

//edo:wrong redis.1 thread-each "a goroutine or a thread for each connection"
func (s *server) spawn(_ *future.Context, body func(co *executor.Co)) {
	budget.SpawnBlocking(s.rt.Pool, func() bool {
		return waker.BlockOn(waker.NewExecutor(waker.NewCondParker()), executor.Async(func(co *executor.Co) bool {
			body(co)
			return true
		}))
	}).Poll(future.NewContext(nil))
}

//edo:wrong redis.1 one-client-at-a-time "while the earlier ones stay connected"
func (s *server) accept(co *executor.Co) {
	for {
		conn, err := executor.Try(co, budget.Accept(s.listener))
		if err != nil {
			return
		}
		newClient(s, conn).serve(co)
	}
}

//edo:wrong redis.2 empty-is-missing "An empty value is not a missing key"
func (c *client) get(_ *future.Context, args []string) reply {
	if value, _ := c.server.store.get(args[0]); value != "" {
		return bulk(value)
	}
	return null
}

//edo:wrong redis.2 error-keeps-the-lock "waiting for a lock that is already held"
func (s *store) incr(key string) (int64, error) {
	s.mu.Lock()
	if s.find(key) == nil {
		s.entries[key] = &entry{key: key, value: "0", deadline: never}
	}
	n, ok := parseInteger(s.entries[key].value)
	if !ok {
		return 0, errNotInteger
	}
	defer s.mu.Unlock()
	if n == math.MaxInt64 {
		return 0, errOverflow
	}
	s.entries[key].value = strconv.FormatInt(n+1, 10)
	return n + 1, nil
}

//edo:wrong redis.2 panics-under-a-lock "value = s.entries[key].value"
func (s *store) get(key string) (value string, found bool) {
	defer s.del(nil) // stands for any clean-up that takes the lock
	s.mu.Lock()
	value = s.entries[key].value
	s.mu.Unlock()
	return value, true
}

//edo:wrong redis.2 incr-in-two-steps "must be one step"
func (s *store) incr(key string) (int64, error) {
	value, found := s.get(key)
	n, ok := parseInteger(value)
	if found && !ok {
		return 0, errNotInteger
	}
	if n == math.MaxInt64 {
		return 0, errOverflow
	}
	time.Sleep(time.Microsecond) // makes the gap wide enough to be hit in every run
	s.set(key, strconv.FormatInt(n+1, 10), never)
	return n + 1, nil
}

//edo:wrong redis.3 forgets-the-last-read "That piece must be kept"
func (p *parser) feed(data []byte) { *p = parser{unread: data} }

//edo:wrong redis.3 error-of-two-lines "An error is one line"
func failure(text string) reply { return reply("-ERR " + text + crlf) }

//edo:wrong redis.3 believes-the-count "only announced"
func (p *parser) begin(line string) error {
	count, ok := parseInteger(strings.TrimPrefix(line, "*"))
	if !ok || count > math.MaxInt32 {
		return errCount
	}
	p.missing = int(max(count, 0))
	p.args = make([]string, 0, p.missing)
	return nil
}

//edo:wrong redis.3 believes-the-count-for-a-moment "only announced"
func (p *parser) feed(data []byte) {
	p.unread = append(p.unread, data...)
	if count := 0; len(data) < 32 {
		fmt.Sscanf(string(data), "*%d", &count)
		p.args = append(make([]string, 0, min(count, 1<<22)), p.args...)
		p.args = append([]string(nil), p.args...)
	}
}

//edo:wrong redis.3 length-overflows "The server crashed. The code panicked"
func bulkLength(header string) (int, error) {
	length, err := strconv.Atoi(header[1:])
	if header[0] != '$' || err != nil || length < 0 || length+len(crlf) > maxBulk {
		return 0, errLength
	}
	return length, nil
}

//edo:wrong redis.3 collects-every-reply "It must stop running her requests"
const flushAt = math.MaxInt

//edo:wrong redis.4 only-the-sweeper-looks "even if nothing has removed it yet"
func (s *store) find(key string) *entry { return s.entries[key] }

//edo:wrong redis.4 nobody-sweeps "It must free a key that nobody asks for"
func (s *server) sweep(*executor.Co) {}

//edo:wrong redis.4 old-deadline-stays "the deadline of its old value removed it"
func (s *store) set(key, value string, deadline int64) {
	s.mu.Lock()
	defer s.mu.Unlock()
	e := &entry{key: key, value: value, deadline: deadline}
	s.entries[key] = e
	if deadline != never {
		heap.Push(&s.expiring, e)
	}
}

//edo:wrong redis.5 waits-only-for-the-socket "Can its task be woken by a message"
func (o *outbox) watch(*future.Context) bool { return false }

//edo:wrong redis.5 drops-half-a-request "The first half of the request must not be lost"
func (p *parser) feed(data []byte) {
	if len(data) == 0 {
		*p = parser{}
	}
	p.unread = append(p.unread, data...)
}

//edo:wrong redis.5 confirms-too-late "before that reply is in its queue"
func (c *client) subscribe(_ *future.Context, channels []string) (all reply) {
	for _, channel := range channels {
		c.channels[channel] = true
		c.server.broker.subscribe(channel, c)
		all += array(bulk("subscribe"), bulk(channel), integer(len(c.channels)))
	}
	time.Sleep(time.Millisecond) // makes the gap wide enough to be hit in every run
	return all
}

//edo:wrong redis.5 subscription-outlives-the-client "PUBLISH still counts them"
func (c *client) leave() { c.conn.Close() }

//edo:wrong redis.5 drops-messages-silently "bob has read nothing of 40 MiB"
func (c *client) deliver(cx *future.Context, message reply) { c.outbox.offer(cx, message) }

//edo:wrong redis.6 answers-an-empty-line "one with no words gets no reply"
func (p *parser) begin(line string) error {
	if digits, isArray := strings.CutPrefix(line, "*"); isArray {
		p.missing, _ = strconv.Atoi(digits)
	} else if p.args = strings.Fields(line); len(p.args) == 0 {
		p.args = []string{""}
	}
	return nil
}

//edo:wrong redis.6 silent-at-an-error "redis-cli did not finish"
func failure(string) reply { return "" }

//edo:right redis.1 two-tasks-and-a-timer-for-each-key
type client struct {
	server   *server
	conn     *reactor.Conn
	outbox   outbox
	parser   parser
	channels map[string]bool
	writing  budget.Mutex
	gone     waker.Oneshot[bool]
}

func newClient(s *server, conn *reactor.Conn) *client {
	c := &client{server: s, conn: conn, channels: map[string]bool{}}
	s.spawn(nil, func(co *executor.Co) {
		for executor.Await(co, future.Func[bool](c.pollMessages)) && c.flush(co) {
		}
	})
	return c
}

func (c *client) pollMessages(cx *future.Context) future.Poll[bool] {
	if c.outbox.watch(cx) {
		return future.Ready(true)
	}
	return c.gone.Poll(cx)
}

func (c *client) flush(co *executor.Co) bool {
	executor.Await(co, c.writing.Lock())
	_, err := executor.Try(co, budget.Write(c.conn, c.outbox.take()))
	c.writing.Unlock(co.Context())
	return err == nil
}

func (c *client) receive(co *executor.Co, buffer []byte) bool {
	n, err := executor.Try(co, budget.Read(c.conn, buffer[:1024]))
	c.parser.feed(buffer[:n])
	return err == nil
}

func (c *client) leave() {
	for channel := range c.channels {
		c.server.broker.unsubscribe(channel, c)
	}
	c.conn.Close()
	c.gone.Send(nil, false)
}

func (s *server) sweep(*executor.Co) {}

func (s *store) set(key, value string, deadline int64) {
	s.mu.Lock()
	defer s.mu.Unlock()
	e := &entry{key: key, value: value, deadline: deadline}
	s.entries[key] = e
	if deadline != never {
		time.AfterFunc(time.Until(time.UnixMilli(deadline+2)), func() { s.get(key) })
	}
}

func (s *store) remove(e *entry) { delete(s.entries, e.key) }

//edo:wrong redis.3 del-key-by-key "one step for all of its keys"
func (c *client) del(_ *future.Context, keys []string) reply {
	removed := 0
	for i := range keys {
		removed += c.server.store.del(keys[i : i+1])
	}
	return integer(removed)
}
