// Package settings holds a program's settings, and tells tasks when they change.
// Reading them takes no lock.
package settings

import (
	"maps"

	future "github.com/edo/edo/chapters/01-future"
	waker "github.com/edo/edo/chapters/03-waker"
	"github.com/edo/edo/internal/kit/atomic"
	"github.com/edo/edo/internal/kit/sync"
)

// A Snapshot is all the settings at one moment. It never changes.
type Snapshot struct {
	Version int
	Values  map[string]string
}

// A Store may be used from any thread.
type Store struct {
	current atomic.Pointer[Snapshot]

	mu       sync.Mutex // guards watchers, and allows one Set at a time
	watchers []*Watcher
}

// New returns a store with no settings, at version 0.
func New() *Store {
	s := new(Store)
	s.current.Store(&Snapshot{Values: map[string]string{}})
	return s
}

// A Watcher follows a store. It is for one task.
type Watcher struct {
	store   *Store
	seen    int         // the version that Next last gave
	waiting atomic.Bool // lets Set pass over a watcher that is busy
	slot    waker.Slot
}

// Watch returns a watcher that has seen the current settings.
func (s *Store) Watch() *Watcher {
	s.mu.Lock()
	defer s.mu.Unlock()
	w := &Watcher{store: s, seen: s.current.Load().Version}
	s.watchers = append(s.watchers, w)
	return w
}

// Next returns the future of the newest settings, once they are newer than those
// that w has seen. A slow watcher skips versions.
func (w *Watcher) Next() future.Future[*Snapshot] { return future.Func[*Snapshot](w.poll) }

func (w *Watcher) poll(cx *future.Context) future.Poll[*Snapshot] {
	w.slot.Register(cx.Waker())
	w.waiting.Store(true)
	if now := w.store.current.Load(); now.Version > w.seen {
		w.waiting.Store(false)
		w.seen = now.Version
		return future.Ready(now)
	}
	return future.Pending[*Snapshot]()
}

// Set changes one setting. from is nil outside a poll.
func (s *Store) Set(from *future.Context, key, value string) {
	for _, w := range s.publish(key, value) {
		if w.waiting.Swap(false) {
			w.slot.Wake(from)
		}
	}
}

// publish makes the next version current, and returns the watchers to tell.
func (s *Store) publish(key, value string) []*Watcher {
	s.mu.Lock()
	defer s.mu.Unlock()
	old := s.current.Load()
	next := &Snapshot{Version: old.Version + 1, Values: maps.Clone(old.Values)}
	next.Values[key] = value
	s.current.Store(next)
	return s.watchers // only ever appended to, so it may be read without the lock
}
