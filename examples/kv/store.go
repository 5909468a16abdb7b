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
	entries map[string]*entry
}

func newStore() *store { return &store{entries: map[string]*entry{}} }

type entry struct {
	value reply // ready for any number of GETs to share

	// A key that expires has a task, asleep until it is time to remove it. A timer can
	// be late, so readers look at the deadline too.
	deadline time.Time
	reaper   *final.JoinHandle[struct{}]
}

func (s *store) get(key []byte) reply {
	s.mu.Lock()
	defer s.mu.Unlock()
	if e := s.live(key); e != nil {
		return e.value
	}
	return nullReply
}

// set keeps the value for ttl, or for ever if that is 0.
func (s *store) set(scope future.Scope, key, value []byte, ttl time.Duration) {
	encoded := bulk(value)
	s.mu.Lock()
	defer s.mu.Unlock()
	e := s.entries[string(key)]
	if e == nil || e.reaper != nil { // the old reaper must not find its entry here
		s.remove(key)
		e = &entry{}
		s.entries[string(key)] = e
	}
	e.value = encoded
	if ttl > 0 {
		e.deadline = time.Now().Add(ttl)
		e.reaper = final.Spawn(scope, s.reap(string(key), e))
	}
}

// reap removes the key at e's deadline.
func (s *store) reap(key string, e *entry) future.Future[struct{}] {
	return future.Map(timer.SleepUntil(e.deadline), func(done struct{}) struct{} {
		s.mu.Lock()
		defer s.mu.Unlock()
		if s.entries[key] == e { // false if Abort came just too late
			delete(s.entries, key)
		}
		return done
	})
}

func (s *store) delete(keys [][]byte) (deleted int64) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, key := range keys {
		if s.live(key) != nil {
			deleted++
		}
		s.remove(key)
	}
	return deleted
}

// increment keeps the key's deadline. A missing key counts as 0.
func (s *store) increment(key []byte) (int64, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	e := s.live(key)
	if e == nil {
		e = &entry{value: bulk([]byte("0"))}
		s.entries[string(key)] = e
	}
	n, err := parseInteger(e.value.text())
	switch {
	case err != nil:
		return 0, err
	case n == math.MaxInt64:
		return 0, errOverflow
	}
	e.value = bulk(strconv.AppendInt(make([]byte, 0, 20), n+1, 10))
	return n + 1, nil
}

// live returns the key's entry, unless it has expired. The caller holds mu.
func (s *store) live(key []byte) *entry {
	if e := s.entries[string(key)]; e != nil && (e.reaper == nil || time.Now().Before(e.deadline)) {
		return e
	}
	return nil
}

// remove frees the key and its timer. The caller holds mu.
func (s *store) remove(key []byte) {
	if e := s.entries[string(key)]; e != nil && e.reaper != nil {
		e.reaper.Abort()
	}
	delete(s.entries, string(key))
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
