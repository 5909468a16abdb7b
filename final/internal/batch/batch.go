//go:build !edo

package batch

import (
	"sync/atomic"
	"unsafe"
)

const (
	size = 16

	// largest bounds what an idle user holds on to: one block, of 1 KB for most values.
	largest = 128
)

// An Of hands out new values of T, to any goroutine. The zero Of is ready.
type Of[T any] struct {
	singles atomic.Int32 // the first few come one by one, as there may be no more
	latest  atomic.Pointer[block[T]]
}

type block[T any] struct {
	used   atomic.Int32
	values [size]T
}

// New returns a pointer to a new zero value, as new(T) does.
func (b *Of[T]) New() *T {
	if last := b.latest.Load(); last != nil {
		if i := last.used.Add(1); i < size {
			return &last.values[i]
		}
	} else if unsafe.Sizeof(*new(T)) > largest || b.singles.Add(1) <= size {
		return new(T)
	}
	next := new(block[T])
	b.latest.Store(next) // if two race, the loser's block serves only once
	return &next.values[0]
}
