package scratch

import (
	future "github.com/edo/edo/chapters/01-future"
	"github.com/edo/edo/internal/kit/sync"
)

// A lot is where workers park. Once the driver has started, one of them waits
// in it, which we call taking the seat. The rest sleep on a Cond.
//
// No wake is lost: a worker takes its last look at the queues under mu, and is
// asleep or seated before it unlocks. Whoever queues a task takes mu afterwards.
// So either that look sees the task, or wakeOne sees the worker.
//
// The seat is not left empty while a worker sleeps: whoever starts the driver,
// or leaves the seat, wakes one more worker than the tasks need.
type lot struct {
	driver *driver

	mu       sync.Mutex
	asleep   sync.Cond
	sleepers int // on asleep, and not yet signalled
	seated   bool
}

// park waits until there may be work, unless needed reports that there is some.
func (l *lot) park(needed func() bool) {
	l.mu.Lock()
	if needed() {
		l.mu.Unlock()
		return
	}
	l.rest()
}

// rest is called with mu locked, and unlocks it.
func (l *lot) rest() {
	if l.takeSeat() {
		l.mu.Unlock()
		l.leaveSeat(l.driver.turn(true))
		return
	}
	l.sleepers++
	l.asleep.Wait()
	l.mu.Unlock()
}

// glance turns the driver without waiting, unless another worker is in it.
func (l *lot) glance() {
	l.mu.Lock()
	taken := l.takeSeat()
	l.mu.Unlock()
	if taken {
		l.leaveSeat(l.driver.turn(false))
	}
}

// takeSeat is called with mu locked.
func (l *lot) takeSeat() bool {
	if l.seated || !l.driver.started.Load() {
		return false
	}
	l.seated = true
	return true
}

func (l *lot) leaveSeat(due []future.Waker) {
	l.mu.Lock()
	l.seated = false
	l.mu.Unlock()
	l.wakeOne()
	for _, w := range due {
		w.Wake()
	}
}

// wakeOne wakes a parked worker, if there is one, and the seated one last.
func (l *lot) wakeOne() {
	l.mu.Lock()
	defer l.mu.Unlock()
	switch {
	case l.sleepers > 0:
		l.sleepers--
		l.asleep.Signal()
	case l.seated:
		l.driver.interrupt()
	}
}
