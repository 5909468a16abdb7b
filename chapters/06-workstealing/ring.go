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
// Every other slot is free. A task belongs to whoever moves head past it. Only
// the owner fills slots and moves tail. No thread ever waits for another.
type ring struct {
	heads  atomic.Uint64 // claimed and head, in one word: see pack and unpack
	tail   atomic.Uint32
	slots  []atomic.Pointer[waker.Task]
	global *lockedQueue // takes what does not fit
}

// tryPush queues t and returns true, or changes nothing and returns false if no
// slot is free. Only the owner calls it. Thieves may look at any moment, and what
// the counters tell them is always true.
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

// pop takes the oldest queued task, and returns nil only if there is none. Only
// the owner calls it. A theft may be under way, or begin at any moment: no task is
// taken twice, and the thief's slots stay guarded.
//
// The ring keeps no pointer to the task. Its slot is free at once, unless a thief
// is at work.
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

// claimHalf starts a theft. The older half of the queued tasks, rounded up, become
// the caller's, and stay in their slots, safe from the owner. It returns the first
// one's position and how many there are.
//
// The owner and other thieves go on meanwhile, and it never claims a task that is
// not there. The count is zero only if the ring is empty or another thief is at
// work, and then nothing changes.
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

// stealHalf is a whole theft. It returns the tasks that it could claim, oldest
// first. Whatever the owner and other thieves do meanwhile, no task is lost or
// taken twice.
//
// Afterwards the ring keeps no pointer to those tasks, and nothing of this theft
// is left to hold up the owner or the next thief.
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

// push queues t, and never fails or waits. Only the owner calls it. Tasks go to
// r.global only if the ring is full, and oldest first. None is lost or queued
// twice, whatever thieves are doing.
//
// The global queue's lock is expensive. Unless a thief is in the way, a long run
// of pushes takes it only once for each half a ring of tasks, and never leaves the
// ring less than half full.
//
//edo:step 6.14
func (r *ring) push(t *waker.Task) {
	if !r.tryPush(t) {
		r.global.pushAll(append(r.stealHalf(), t)...)
	}
}
