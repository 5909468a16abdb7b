package channel

import (
	"sync"

	"github.com/edo/edo/final/future"
	"github.com/edo/edo/final/internal/task"
	"github.com/edo/edo/final/internal/wait"
)

// counters holds all of a queue's state except its values: mainly two semaphores. A
// send takes a permit from room and gives one to filled; a receive does the
// opposite. The type is separate from the values because Go inlines far less into
// generic code.
//
// Closing room stops new sends. Filled is closed when no value can come any more.
type counters struct {
	mu     sync.Mutex
	room   wait.Permits
	filled wait.Permits

	stored    int // values in the buffer
	reserved  int // reservations that are neither used nor given up
	senders   int // senders that are not closed
	tickets   wait.Tickets
	abandoned bool     // the receiver was dropped
	receiver  presence // gone once it is closed or dropped
}

// begin is the start of each poll. If it gets a permit it returns with mu held, for
// the caller to move a value. The shut parameter says whether the caller's own end
// is closed.
func (c *counters) begin(cx *future.Context, from *wait.Permits, claim *wait.Claim, shut *bool) wait.Outcome {
	if !task.Of(cx).Charge() {
		return wait.Unavailable
	}
	if !c.mu.TryLock() {
		task.Of(cx).Collisions++
		c.mu.Lock()
	}
	if shut != nil && *shut {
		c.mu.Unlock()
		c.cancel(from, claim)
		return wait.Closed
	}
	outcome := from.Take(claim, 1)
	if outcome == wait.Unavailable {
		from.Wait(cx, claim, 1)
		wait.Note(cx, c.waitsOn(from))
	}
	if outcome != wait.Acquired {
		c.mu.Unlock()
	}
	return outcome
}

func (c *counters) waitsOn(p *wait.Permits) wait.Cause {
	if p == &c.room {
		return wait.OnSend
	}
	return wait.OnReceive
}

// sent is called after a value is added. It unlocks mu.
func (c *counters) sent(s future.Scope) {
	c.stored++
	c.filled.Pass(&c.mu, s)
}

// received is called after a value is removed. It unlocks mu.
func (c *counters) received(s future.Scope) {
	c.stored--
	if !c.room.IsClosed() {
		c.room.Pass(&c.mu, s)
		return
	}
	var woken wait.Wakers
	c.endIfDrained(&woken)
	woken.UnlockAndWake(&c.mu, s)
}

func (c *counters) close(woken *wait.Wakers) {
	c.room.Close(woken)
	c.endIfDrained(woken)
}

// endIfDrained must be called after each change that could make its condition true.
func (c *counters) endIfDrained(woken *wait.Wakers) {
	if c.room.IsClosed() && c.stored == 0 && c.reserved == 0 {
		c.filled.Close(woken)
	}
}

// cancel withdraws a future's claim on room or on filled.
func (c *counters) cancel(permits *wait.Permits, claim *wait.Claim) {
	if !claim.State.Waited() { // as for most losers of a select
		return
	}
	var woken wait.Wakers
	c.mu.Lock()
	permits.Cancel(claim, &woken)
	woken.UnlockAndWake(&c.mu, nil)
}
