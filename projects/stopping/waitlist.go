package stopping

import (
	"maps"
	"slices"

	future "github.com/edo/edo/chapters/01-future"
)

// A waitList holds the latest waker of each waiting future. The key is the
// future and not its waker, because two futures of one task have the same waker,
// and either may leave without the other. Its owner's lock guards it.
type waitList[F comparable] map[F]future.Waker

// take empties the list, and returns the wakers that were in it.
func (l waitList[F]) take() []future.Waker {
	defer clear(l)
	return slices.Collect(maps.Values(l))
}

// wakeAll is called with no lock held. from is nil outside a poll.
func wakeAll(from *future.Context, wakers []future.Waker) {
	for _, w := range wakers {
		from.Wake(w)
	}
}
