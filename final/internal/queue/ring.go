// Package queue holds the run queues: a ring for each worker, and the global
// queue that they share.
package queue

import (
	"sync/atomic"

	"golang.org/x/sys/cpu"
)

// A Ring is a worker's local run queue: fixed in size, first in first out, and
// free of locks. Only its owner pushes and pops. Any other worker may steal.
//
// Three counters move around it, and wrap: stolen <= head <= tail.
//
//	[stolen, head)  claimed by a thief, who is still copying them out
//	[head, tail)    queued
//
// A slot is touched only by whoever moved head past it, and is not reused until
// stolen has passed it too. That is why slots need not be atomic.
type Ring[T any] struct {
	heads atomic.Uint64 // stolen and head, so that one CAS covers both
	tail  atomic.Uint32 // written only by the owner
	slots []*T

	_ cpu.CacheLinePad // or the next worker's ring would share the cache line
}

// NewRing returns an empty ring. Capacity must be a power of two, at least 2.
func NewRing[T any](capacity int) *Ring[T] { return &Ring[T]{slots: make([]*T, capacity)} }

func pack(stolen, head uint32) uint64           { return uint64(stolen)<<32 | uint64(head) }
func unpack(heads uint64) (stolen, head uint32) { return uint32(heads >> 32), uint32(heads) }

func (r *Ring[T]) slot(i uint32) **T { return &r.slots[i&uint32(len(r.slots)-1)] }

// take empties a slot, so that the ring does not keep a finished task alive.
func (r *Ring[T]) take(i uint32) *T {
	slot := r.slot(i)
	v := *slot
	*slot = nil
	return v
}

// Len returns the number of queued items. For any caller but the owner, that may
// be too many, but it is never zero if an item was there throughout.
func (r *Ring[T]) Len() int {
	_, head := unpack(r.heads.Load())
	return int(r.tail.Load() - head)
}

// Room returns how many pushes are sure to succeed. It is for the owner.
func (r *Ring[T]) Room() int {
	stolen, _ := unpack(r.heads.Load())
	return len(r.slots) - int(r.tail.Load()-stolen)
}

// Push adds v at the back, and reports whether there was room.
func (r *Ring[T]) Push(v *T) bool {
	if r.Room() == 0 {
		return false
	}
	tail := r.tail.Load()
	*r.slot(tail) = v
	r.tail.Store(tail + 1)
	return true
}

// Pop removes and returns the item at the front, or nil.
func (r *Ring[T]) Pop() *T {
	for {
		heads := r.heads.Load()
		stolen, head := unpack(heads)
		if head == r.tail.Load() {
			return nil
		}
		if stolen == head { // no thief: both move together
			stolen++
		}
		if r.heads.CompareAndSwap(heads, pack(stolen, head+1)) {
			return r.take(head)
		}
	}
}

// StealHalf removes the older half of the items, rounded up but at most limit,
// and passes them to put, oldest first. It returns how many. There is one thief
// at a time, and a second gets nothing.
func (r *Ring[T]) StealHalf(limit int, put func(*T)) int {
	first, n := r.claim(uint32(limit))
	if n == 0 {
		return 0
	}
	for i := range n {
		put(r.take(first + i))
	}
	for { // the owner may have popped meanwhile, so catch up with head
		heads := r.heads.Load()
		_, head := unpack(heads)
		if r.heads.CompareAndSwap(heads, pack(head, head)) {
			return int(n)
		}
	}
}

func (r *Ring[T]) claim(limit uint32) (first, n uint32) {
	for {
		heads := r.heads.Load()
		stolen, head := unpack(heads)
		if stolen != head {
			return 0, 0
		}
		queued := r.tail.Load() - head
		n = min(queued-queued/2, limit)
		if n == 0 || r.heads.CompareAndSwap(heads, pack(stolen, head+n)) {
			return head, n
		}
	}
}
