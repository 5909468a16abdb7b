package scratch

import (
	"container/heap"
	"net"
	"time"

	future "github.com/edo/edo/chapters/01-future"
	"github.com/edo/edo/internal/kit/rawsock"
	"github.com/edo/edo/internal/kit/sync"
)

//edo:wrong scratch.1 package-net "all of the runtime is yours to write"
var dial = net.Dial

//edo:wrong scratch.1 a-goroutine-for-each-task "A goroutine for each task works"
func (p *pool) Spawn(_ *future.Context, f future.Future[struct{}]) {
	go func() {
		for wakes := make(wakeChannel, 1); ; <-wakes {
			if _, ready := f.Poll(future.NewContext(wakes)).Get(); ready {
				return
			}
		}
	}()
}

type wakeChannel chan struct{}

func (c wakeChannel) Wake() {
	select {
	case c <- struct{}{}:
	default:
	}
}

//edo:wrong scratch.1 forgets-a-wake-during-a-poll "woken during its poll"
func (t *task) suspend(*future.Context) { t.state.Store(0) }

//edo:wrong scratch.1 every-wake-queues "must bring exactly one poll"
func (t *task) WakeFrom(cx *future.Context) {
	if t.state.Or(woken)&^woken == 0 {
		t.pool.schedule(cx, t)
	}
}

//edo:wrong scratch.2 ticks "does not rest"
func (l *lot) rest() {
	l.asleep.WaitFor(5 * time.Millisecond)
	l.mu.Unlock()
}

//edo:wrong scratch.2 ticks-slowly "an idle worker waits with a time limit"
func (l *lot) rest() {
	l.sleepers++
	l.asleep.WaitFor(time.Second)
	l.mu.Unlock()
}

//edo:wrong scratch.2 looks-then-locks "a wake was lost"
func (l *lot) park(needed func() bool) {
	if !needed() {
		l.mu.Lock()
		l.rest()
	}
}

//edo:wrong scratch.2 loads-then-stores "a wake was lost"
func (t *task) suspend(cx *future.Context) {
	if t.state.Load()&woken == 0 {
		t.state.Store(0)
		return
	}
	t.state.Store(woken)
	t.pool.schedule(cx, t)
}

//edo:wrong scratch.2 queues-a-running-task "a second worker polled it at the same time"
func (t *task) WakeFrom(cx *future.Context) {
	if t.state.Or(woken)&^running == 0 {
		t.pool.schedule(cx, t)
	}
}

func (t *task) run(cx *future.Context) {
	if t.state.And(^woken)&finished != 0 {
		return
	}
	if _, ready := t.future.Poll(cx).Get(); ready {
		t.finish()
	}
}

//edo:wrong scratch.3 no-interrupt "a nearer sleep did not interrupt"
func (d *driver) insert(s *sleep) {
	if heap.Push(&d.sleeps, s); len(d.sleeps) == 1 {
		d.ring()
	}
}

//edo:wrong scratch.3 after-func "time.AfterFunc starts one too"
func (s *sleep) register(waker future.Waker) {
	time.AfterFunc(time.Until(s.deadline), waker.Wake)
}

//edo:wrong scratch.3 drop-leaves-the-entry "still holds memory for them"
func (s *sleep) Drop() {
	s.driver.mu.Lock()
	defer s.driver.mu.Unlock()
	if s.waker != nil {
		s.waker = future.NoWaker{}
	}
}

//edo:wrong scratch.4 no-interrupt "began while the runtime was already waiting"
func (d *driver) add(w *watch) { d.watches[w] = struct{}{} }

//edo:wrong scratch.4 a-goroutine-for-each-wait "A goroutine for each wait works"
func (d *driver) add(w *watch) {
	sync.Go(func() {
		fds := []rawsock.PollFd{rawsock.Entry(w.fd, w.event)}
		for fds[0].Revents == 0 {
			_, _ = rawsock.Poll(fds, noLimit)
		}
		d.mu.Lock()
		waker := w.end(fds[0].Revents)
		d.mu.Unlock()
		if waker != nil {
			waker.Wake()
		}
	})
}

//edo:wrong scratch.5 a-local-push-wakes-nobody "spawned three more and then blocked its worker"
func (p *pool) schedule(cx *future.Context, t *task) {
	if w, ok := workerKey.From(cx); ok && w.pool == p {
		w.local.push(t)
		return
	}
	p.shared.push(t)
	p.lot.wakeOne()
}

//edo:wrong scratch.5 the-last-look-skips-other-workers "a task is stranded"
func (p *pool) needsWorker() bool { return !p.shared.empty() || p.closed.Load() }

//edo:wrong scratch.5 leaves-the-seat-empty "nobody is watching the sockets"
func (l *lot) leaveSeat(due []future.Waker) {
	for _, w := range due {
		if t, ok := w.(*task); !ok {
			w.Wake()
		} else if t.state.Or(woken) == 0 {
			t.pool.shared.push(t) // and wakes nobody, because this worker will run it
		}
	}
	l.mu.Lock()
	l.seated = false
	l.mu.Unlock()
}

//edo:wrong scratch.6 own-queue-first "a task spawned from outside was starved"
func (w *worker) lookOutside() *task {
	w.pool.lot.glance()
	return nil
}

//edo:wrong scratch.6 drives-only-when-idle "a sleep that was due was starved"
func (w *worker) lookOutside() *task { return w.pool.shared.pop() }

//edo:wrong scratch.6 a-sleep-spends-nothing "never yields"
func (s *sleep) Poll(cx *future.Context) future.Poll[struct{}] {
	if time.Now().Before(s.deadline) {
		s.register(cx.Waker())
		return future.Pending[struct{}]()
	}
	s.Drop()
	return future.Ready(struct{}{})
}

//edo:wrong scratch.7 drops-under-the-lock "hold no lock while it calls a Drop"
func (p *pool) dropTasks() {
	p.mu.Lock()
	defer p.mu.Unlock()
	for t := range p.live {
		future.Drop(t.finish())
	}
	p.live = nil
}

//edo:wrong scratch.7 checks-closed-then-admits "just before or during Close must be dropped"
func (p *pool) admit(t *task) bool {
	if p.closed.Load() {
		return false
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.live != nil {
		p.live[t] = struct{}{}
	}
	return true
}

//edo:wrong scratch.7 leaks-the-pipe "must close the runtime's own descriptors"
func (d *driver) stop() { d.started.Store(false) }

//edo:wrong scratch.3 stale-pointers-in-the-heap "spare capacity"
func (h *sleepHeap) Pop() any {
	s := (*h)[len(*h)-1]
	*h, s.index = (*h)[:len(*h)-1], -1
	return s
}

func (s *sleep) Drop() {
	s.driver.mu.Lock()
	defer s.driver.mu.Unlock()
	if s.waker != nil && s.index >= 0 {
		heap.Remove(&s.driver.sleeps, s.index)
	}
}

//edo:wrong scratch.3 fills-the-pipe "pipe is full"
func (d *driver) ring() {
	if d.started.Load() {
		d.rung = true
		_, _ = rawsock.Write(d.bell[1], []byte{0})
	}
}

func (d *driver) turn(mayWait bool) []future.Waker {
	d.mu.Lock()
	timeout := 0
	if mayWait {
		timeout = d.timeout()
	}
	d.mu.Unlock()
	if n, _ := rawsock.Poll([]rawsock.PollFd{rawsock.Entry(d.bell[0], rawsock.POLLIN)}, timeout); n > 0 {
		_, _ = rawsock.Read(d.bell[0], make([]byte, 4096))
	}
	d.mu.Lock()
	defer d.mu.Unlock()
	return d.expire()
}
