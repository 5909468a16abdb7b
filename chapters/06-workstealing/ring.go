package workstealing

import (
	waker "github.com/edo/edo/chapters/03-waker"
	"github.com/edo/edo/internal/kit/atomic"
)

const ringSize = 256

// A ring is a localQueue of fixed size with no lock. Three counters, which only
// grow, and may wrap around, divide its slots:
//
//	claimed ≤ head ≤ tail
//	claimed..head   a thief is still copying these; empty when there is no thief
//	head..tail      the queued tasks, oldest first
//
// A task belongs to whoever moves head past it. Only the owner fills slots and
// moves tail, and it fills none that is between claimed and tail.
type ring struct {
	heads  atomic.Uint64 // claimed and head, in one word: see pack and unpack
	tail   atomic.Uint32
	slots  []atomic.Pointer[waker.Task]
	global *lockedQueue // takes what does not fit
}

// tryPush adds t at the tail and returns true, or returns false if every slot is
// in use, counting those that a thief is copying. A thief never sees the new
// tail before t is in its slot. Only the owner calls it.
//
//edo:step 6.10
func (r *ring) tryPush(t *waker.Task) bool {
	claimed, _ := unpack(r.heads.Load())
	tail := r.tail.Load()
	if tail-claimed == r.size() {
		return false
	}
	r.slot(tail).Store(t)
	r.tail.Store(tail + 1)
	return true
}

// pop takes the oldest task, and leaves nil in its slot, or returns nil if there
// is none. It moves head on by one. With no thief at work, claimed moves with it;
// with one, claimed stays. Only the owner calls it, but a thief may move the
// counters at any moment.
//
//edo:step 6.11
func (r *ring) pop() *waker.Task {
	for {
		heads := r.heads.Load()
		claimed, head := unpack(heads)
		if head == r.tail.Load() {
			return nil
		}
		if claimed == head {
			claimed++
		}
		if r.heads.CompareAndSwap(heads, pack(claimed, head+1)) {
			return r.slot(head).Swap(nil)
		}
	}
}

// claimHalf starts a theft. It moves head past the older half of the tasks,
// rounded up, and leaves claimed behind to guard their slots. It returns the
// first one's position and how many there are. The count is zero, and nothing
// changes, if the ring is empty or another thief is at work.
//
//edo:step 6.12
func (r *ring) claimHalf() (first, count uint32) {
	for {
		heads := r.heads.Load()
		claimed, head := unpack(heads)
		if claimed != head {
			return 0, 0
		}
		count = (r.tail.Load() - head + 1) / 2
		if r.heads.CompareAndSwap(heads, pack(claimed, head+count)) {
			return head, count
		}
	}
}

// stealHalf claims half of the tasks, takes them from their slots, leaving nil,
// and only then gives the slots back, by moving claimed up to head, which the
// owner may have moved meanwhile. It returns the tasks, oldest first. If it
// claims none, it changes nothing.
//
//edo:step 6.13
func (r *ring) stealHalf() []*waker.Task {
	first, count := r.claimHalf()
	if count == 0 {
		return nil
	}
	loot := make([]*waker.Task, count)
	for i := range count {
		loot[i] = r.slot(first + i).Swap(nil)
	}
	for {
		heads := r.heads.Load()
		_, head := unpack(heads)
		if r.heads.CompareAndSwap(heads, pack(head, head)) {
			return loot
		}
	}
}

// push adds t, and never fails or waits. If the ring is full, the owner steals
// from itself: what stealHalf gives, followed by t, goes to the global queue in
// one pushAll. If a thief is at work, that is t alone.
//
//edo:step 6.14
func (r *ring) push(t *waker.Task) {
	if !r.tryPush(t) {
		r.global.pushAll(append(r.stealHalf(), t)...)
	}
}
