package main

import (
	"container/heap"
	"errors"
	"math"
	"strconv"
	"sync"
	"time"
)

// Times are milliseconds, as in the protocol. A time.Duration holds too few of them.
const never int64 = math.MaxInt64

func now() int64 { return time.Now().UnixMilli() }

var (
	errNotInteger = errors.New("value is not an integer or out of range")
	errOverflow   = errors.New("increment or decrement would overflow")
)

// A store holds the keys. Each method is one hold of mu, so each command is atomic.
//
// An entry is in expiring exactly while it is in entries and has a deadline. So
// an old deadline can never remove a newer value.
type store struct {
	mu       sync.Mutex
	entries  map[string]*entry
	expiring deadlines
}

type entry struct {
	key, value string
	deadline   int64
	index      int // in expiring
}

func newStore() *store { return &store{entries: map[string]*entry{}} }

func (s *store) get(key string) (value string, found bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if e := s.find(key); e != nil {
		return e.value, true
	}
	return "", false
}

func (s *store) deadline(key string) (deadline int64, found bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if e := s.find(key); e != nil {
		return e.deadline, true
	}
	return 0, false
}

func (s *store) set(key, value string, deadline int64) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if old := s.entries[key]; old != nil {
		s.remove(old)
	}
	e := &entry{key: key, value: value, deadline: deadline}
	s.entries[key] = e
	if deadline != never {
		heap.Push(&s.expiring, e)
	}
}

func (s *store) del(keys []string) (removed int) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, key := range keys {
		if e := s.find(key); e != nil {
			s.remove(e)
			removed++
		}
	}
	return removed
}

func (s *store) incr(key string) (int64, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	e := s.find(key)
	if e == nil {
		e = &entry{key: key, value: "0", deadline: never}
		s.entries[key] = e
	}
	n, ok := parseInteger(e.value)
	if !ok {
		return 0, errNotInteger
	}
	if n == math.MaxInt64 {
		return 0, errOverflow
	}
	e.value = strconv.FormatInt(n+1, 10)
	return n + 1, nil
}

// removeExpired removes up to limit keys, and reports whether there may be more.
func (s *store) removeExpired(limit int) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	for range limit {
		if len(s.expiring) == 0 || !s.expiring[0].expired() {
			return false
		}
		s.remove(s.expiring[0])
	}
	return true
}

// find returns nil if the key is missing or has expired. The caller holds s.mu.
func (s *store) find(key string) *entry {
	e := s.entries[key]
	if e != nil && e.expired() {
		s.remove(e)
		return nil
	}
	return e
}

// remove needs s.mu too.
func (s *store) remove(e *entry) {
	delete(s.entries, e.key)
	if e.deadline != never {
		heap.Remove(&s.expiring, e.index)
	}
}

func (e *entry) expired() bool { return e.deadline != never && now() > e.deadline }
