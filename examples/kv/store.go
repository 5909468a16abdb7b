package main

import (
	"errors"
	"math"
	"strconv"
	"sync"
	"time"

	"github.com/edo/edo/final"
	"github.com/edo/edo/final/future"
	"github.com/edo/edo/final/timer"
)

var (
	errNotInteger = errors.New("value is not an integer or out of range")
	errOverflow   = errors.New("increment or decrement would overflow")
)

// A store holds the keys. Its lock is never held across an await, so a sync.Mutex
// is the right one.
type store struct {
	mu      sync.Mutex
	entries map[string]entry
}

func newStore() *store { return &store{entries: map[string]entry{}} }

type entry struct {
	value  reply   // ready for any number of GETs to share
	expiry *expiry // nil if the key is kept for ever
}

// A key that expires has a task, asleep until it is time to remove it. A timer can
// be late, so readers look at the deadline too.
type expiry struct {
	deadline time.Time
	reaper   *final.JoinHandle[struct{}]
}

func (s *store) get(key []byte) reply {
	s.mu.Lock()
	defer s.mu.Unlock()
	if e, ok := s.live(key); ok {
		return e.value
	}
	return nullReply
}

// set keeps the value for ttl, or for ever if that is 0.
func (s *store) set(scope future.Scope, key, value []byte, ttl time.Duration) {
	name, e := string(key), entry{value: bulk(value)}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.entries[name].expiry.cancel()
	if ttl > 0 {
		e.expiry = s.expire(scope, name, ttl)
	}
	s.entries[name] = e
}

// expire starts the task that will remove the key. The caller holds mu.
func (s *store) expire(scope future.Scope, key string, ttl time.Duration) *expiry {
	x := &expiry{deadline: time.Now().Add(ttl)}
	x.reaper = final.Spawn(scope, future.Map(timer.SleepUntil(x.deadline), func(done struct{}) struct{} {
		s.mu.Lock()
		defer s.mu.Unlock()
		if s.entries[key].expiry == x { // false if cancel came just too late
			delete(s.entries, key)
		}
		return done
	}))
	return x
}

// cancel frees the timer, if there is one.
func (x *expiry) cancel() {
	if x != nil {
		x.reaper.Abort()
	}
}

func (s *store) delete(keys [][]byte) (deleted int64) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, key := range keys {
		e, ok := s.live(key)
		if ok {
			deleted++
		}
		e.expiry.cancel()
		delete(s.entries, string(key))
	}
	return deleted
}

// increment keeps the key's deadline. A missing key counts as 0.
func (s *store) increment(key []byte) (int64, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	e, ok := s.live(key)
	if !ok {
		e = entry{value: bulk([]byte("0"))}
	}
	n, err := parseInteger(e.value.text())
	switch {
	case err != nil:
		return 0, err
	case n == math.MaxInt64:
		return 0, errOverflow
	}
	e.value = bulk(strconv.AppendInt(make([]byte, 0, 20), n+1, 10))
	s.entries[string(key)] = e
	return n + 1, nil
}

// live returns the key's entry, and false if it is missing or has expired. The caller holds mu.
func (s *store) live(key []byte) (entry, bool) {
	e, ok := s.entries[string(key)]
	return e, ok && (e.expiry == nil || time.Now().Before(e.expiry.deadline))
}

// parseInteger takes only the plain spelling, as Redis does: not "+1" or "01".
func parseInteger(text []byte) (int64, error) {
	if len(text) == 1 && '0' <= text[0] && text[0] <= '9' { // "0", and most lengths in a request
		return int64(text[0] - '0'), nil
	}
	n, err := strconv.ParseInt(string(text), 10, 64)
	if err != nil || text[0] == '+' || text[0] == '0' || text[0] == '-' && text[1] == '0' {
		return 0, errNotInteger
	}
	return n, nil
}
