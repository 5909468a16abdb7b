package scratch

import (
	"container/heap"
	"time"

	future "github.com/edo/edo/chapters/01-future"
)

type sleep struct {
	driver   *driver
	deadline time.Time
	waker    future.Waker // not nil exactly when the sleep is in the heap
	index    int          // where in the heap
}

func (d *driver) Sleep(length time.Duration) future.Future[struct{}] {
	return &sleep{driver: d, deadline: time.Now().Add(length)}
}

func (s *sleep) Poll(cx *future.Context) future.Poll[struct{}] {
	if time.Now().Before(s.deadline) {
		s.register(cx.Waker())
		return future.Pending[struct{}]()
	}
	if !spend(cx) {
		return future.Pending[struct{}]()
	}
	s.Drop()
	return future.Ready(struct{}{})
}

func (s *sleep) register(waker future.Waker) {
	d := s.driver
	d.start()
	d.mu.Lock()
	defer d.mu.Unlock()
	if s.waker == nil {
		d.insert(s)
	}
	s.waker = waker
}

func (s *sleep) Drop() {
	d := s.driver
	d.mu.Lock()
	defer d.mu.Unlock()
	if s.waker != nil {
		heap.Remove(&d.sleeps, s.index)
		s.waker = nil
	}
}

// The driver's methods below are called with mu locked.

func (d *driver) insert(s *sleep) {
	heap.Push(&d.sleeps, s)
	if s.index == 0 { // a turn may be waiting for a later deadline
		d.ring()
	}
}

// timeout returns the milliseconds to the nearest deadline, rounded up.
func (d *driver) timeout() int {
	if len(d.sleeps) == 0 {
		return noLimit
	}
	const longest = 24 * time.Hour // poll(2) takes only 32 bits
	left := min(max(time.Until(d.sleeps[0].deadline), 0), longest)
	return int((left + time.Millisecond - 1) / time.Millisecond)
}

// expire removes the sleeps that are due, and returns their wakers.
func (d *driver) expire() (due []future.Waker) {
	now := time.Now()
	for len(d.sleeps) > 0 && !now.Before(d.sleeps[0].deadline) {
		s := heap.Pop(&d.sleeps).(*sleep)
		due = append(due, s.waker)
		s.waker = nil
	}
	return due
}

// A sleepHeap is a [heap.Interface] with the nearest deadline first.
type sleepHeap []*sleep

func (h sleepHeap) Len() int           { return len(h) }
func (h sleepHeap) Less(i, j int) bool { return h[i].deadline.Before(h[j].deadline) }

func (h sleepHeap) Swap(i, j int) {
	h[i], h[j] = h[j], h[i]
	h[i].index, h[j].index = i, j
}

func (h *sleepHeap) Push(x any) {
	s := x.(*sleep)
	s.index = len(*h)
	*h = append(*h, s)
}

func (h *sleepHeap) Pop() any {
	last := len(*h) - 1
	s := (*h)[last]
	(*h)[last] = nil
	*h = (*h)[:last]
	return s
}
