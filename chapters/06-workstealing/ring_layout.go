package workstealing

import (
	waker "github.com/edo/edo/chapters/03-waker"
	"github.com/edo/edo/internal/kit/atomic"
)

// newRing returns an empty ring. size is a power of two, so that a position
// names the same slot before and after its counter wraps around.
func newRing(size int, global *lockedQueue) *ring {
	return &ring{slots: make([]atomic.Pointer[waker.Task], size), global: global}
}

func pack(claimed, head uint32) uint64 { return uint64(claimed)<<32 | uint64(head) }

func unpack(heads uint64) (claimed, head uint32) { return uint32(heads >> 32), uint32(heads) }

func (r *ring) size() uint32 { return uint32(len(r.slots)) }

// slot returns the slot that a counter's value names.
func (r *ring) slot(position uint32) *atomic.Pointer[waker.Task] {
	return &r.slots[position%r.size()]
}

func (r *ring) len() int {
	_, head := unpack(r.heads.Load())
	return int(r.tail.Load() - head)
}
