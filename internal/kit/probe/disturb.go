package probe

import (
	"github.com/edo/edo/internal/kit/explore"
	"github.com/edo/edo/internal/kit/sync"
)

// Disturb starts a thread that takes mu, leaves a field that mu guards empty for a
// moment, and puts its value back. Code that holds mu never notices. Code that does
// not hold it reads the wrong value, or loses what it wrote. The explorer never splits
// plain code, so without this it would not see such a data race.
func Disturb[T any](s *explore.Scenario, mu sync.Locker, name string, field *T) {
	s.Go("lock holder", func() {
		var empty T
		mu.Lock()
		whole := *field
		*field = empty
		s.Notef("is changing %s", name)
		sync.Gosched()
		*field = whole
		mu.Unlock()
	})
}
