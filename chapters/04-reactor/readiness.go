package reactor

import (
	future "github.com/edo/edo/chapters/01-future"
	waker "github.com/edo/edo/chapters/03-waker"
	"github.com/edo/edo/internal/kit/atomic"
)

// A Readiness remembers what the kernel last said of one socket, since an edge
// is reported only once. It is where the reactor and a waiting task meet. The
// zero Readiness is ready for nothing.
type Readiness struct {
	// The Ready bits, and a tick that counts events, packed so that both change
	// in one atomic step. See pack and unpack.
	word atomic.Uint64

	reader, writer waker.Slot
}

func pack(ready Ready, tick uint64) uint64 { return tick<<8 | uint64(ready) }

func unpack(word uint64) (ready Ready, tick uint64) { return Ready(word), word >> 8 }

// slot returns where the task that waits in one direction leaves its waker. Here
// and below, a direction is Readable or Writable, and never both.
func (r *Readiness) slot(direction Ready) *waker.Slot {
	if direction == Readable {
		return &r.reader
	}
	return &r.writer
}

// Set records an event. Afterwards the bits include ready, none has been taken
// away, and the tick is one higher. The tasks that wait in ready's directions
// are woken, and no other. Any number of threads may call it, from outside any
// poll: no event is lost, and no thread ever sees half of one.
//
//edo:step 4.5
func (r *Readiness) Set(ready Ready) {
	for {
		word := r.word.Load()
		was, tick := unpack(word)
		if r.word.CompareAndSwap(word, pack(was|ready, tick+1)) {
			break
		}
	}
	if ready&Readable != 0 {
		r.reader.Wake(nil)
	}
	if ready&Writable != 0 {
		r.writer.Wake(nil)
	}
}

// Poll returns future.Ready with the current tick if direction's bit is set. If
// it returns Pending, the next Set of that direction will wake cx's waker, even
// if it is running on another thread right now. Poll changes neither bits nor
// tick, and wakes nobody.
//
//edo:step 4.5
func (r *Readiness) Poll(cx *future.Context, direction Ready) future.Poll[uint64] {
	r.slot(direction).Register(cx.Waker())
	if ready, tick := unpack(r.word.Load()); ready&direction != 0 {
		return future.Ready(tick)
	}
	return future.Pending[uint64]()
}

// Clear records an EAGAIN from a system call that began after Poll gave the tick
// seen. If no event has come since, direction's bit is clear afterwards. An
// event that the call may have missed is never erased, and nothing else in the
// word changes, whatever Sets and Clears other threads are making.
//
//edo:step 4.6
func (r *Readiness) Clear(direction Ready, seen uint64) {
	for {
		word := r.word.Load()
		ready, tick := unpack(word)
		if tick != seen || r.word.CompareAndSwap(word, pack(ready&^direction, tick)) {
			return
		}
	}
}
