package waittest

import (
	"strings"
	"testing"
	"time"

	"github.com/edo/edo/final/future"
	"github.com/edo/edo/final/internal/runtimetest"
	"github.com/edo/edo/final/internal/task"
)

// A Leaf is a future that has to wait, with the means to end the wait.
type Leaf[T any] struct {
	Future  future.Future[T]
	Satisfy func() // makes the future ready
	Reenter func() // takes the mutex that Satisfy takes, and changes nothing
}

// CheckLeaf tests the rules that every waiting future must keep.
func CheckLeaf[T any](t *testing.T, name string, fresh func() Leaf[T]) {
	rule := func(rule string, check func(t *testing.T, l Leaf[T])) {
		t.Run(name+"/"+rule, func(t *testing.T) { check(t, fresh()) })
	}

	rule("only Ready is charged", func(t *testing.T, l Leaf[T]) {
		p := newFakeTask(t, l.Future, 5)
		p.poll(false).expect(5, 0)
		l.Satisfy()
		p.poll(true).expect(4, 1)
	})
	rule("an empty budget yields, and loses nothing", func(t *testing.T, l Leaf[T]) {
		l.Satisfy()
		newFakeTask(t, l.Future, 0).poll(false).expect(0, 1)
		newFakeTask(t, l.Future, 1).poll(true).expect(0, 0)
	})
	rule("the latest waker is woken", func(t *testing.T, l Leaf[T]) {
		first, latest := newFakeTask(t, l.Future, 1).poll(false), newFakeTask(t, l.Future, 1).poll(false)
		l.Satisfy()
		first.expect(1, 0)
		latest.expect(1, 1)
	})
	rule("Drop forgets the waker, and may be repeated", func(t *testing.T, l Leaf[T]) {
		p := newFakeTask(t, l.Future, 1).poll(false)
		future.Drop(l.Future)
		future.Drop(l.Future)
		l.Satisfy()
		p.expect(1, 0)
	})
	rule("a poll after Ready panics, and a Drop does not", func(t *testing.T, l Leaf[T]) {
		l.Satisfy()
		p := newFakeTask(t, l.Future, 2).poll(true)
		future.Drop(l.Future)
		defer func() {
			if words, _ := recover().(string); !strings.Contains(words, "future.Borrow") {
				t.Error("no panic that names the mistake and its remedy")
			}
		}()
		l.Future.Poll(p.cx)
	})
	rule("the waker is called with no lock held", func(t *testing.T, l Leaf[T]) {
		reentered := make(chan struct{})
		l.Future.Poll(Context(func() { l.Reenter(); close(reentered) }))
		go l.Satisfy()
		select {
		case <-reentered:
		case <-time.After(runtimetest.Patience):
			t.Fatal("the waker was not called, or is stuck on a lock")
		}
	})
}

// A fakeTask polls a future as one task would, and counts that task's wakes.
type fakeTask[T any] struct {
	t      *testing.T
	future future.Future[T]
	cx     *future.Context
	wakes  int
}

func newFakeTask[T any](t *testing.T, f future.Future[T], budget int) *fakeTask[T] {
	p := &fakeTask[T]{t: t, future: f}
	p.cx = Context(func() { p.wakes++ })
	task.Of(p.cx).Budget = budget
	return p
}

func (p *fakeTask[T]) poll(want bool) *fakeTask[T] {
	p.t.Helper()
	if _, ready := p.future.Poll(p.cx).Get(); ready != want {
		p.t.Fatalf("ready is %v, want %v", ready, want)
	}
	return p
}

func (p *fakeTask[T]) expect(budget, wakes int) {
	p.t.Helper()
	if got := task.Of(p.cx).Budget; got != budget || p.wakes != wakes {
		p.t.Errorf("budget %d after %d wakes, want %d after %d", got, p.wakes, budget, wakes)
	}
}
