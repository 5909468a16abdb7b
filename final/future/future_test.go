package future_test

import (
	"errors"
	"io"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"go.uber.org/goleak"

	"github.com/edo/edo/final/future"
	"github.com/edo/edo/final/futuretest"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

// A stub is a future that is ready when the test says so. It serves as a
// droppable value too.
type stub[T any] struct {
	value        T
	ready        bool
	polls, drops int
}

func ready[T any](v T) *stub[T] { return &stub[T]{value: v, ready: true} }

func (p *stub[T]) Poll(*future.Context) future.Poll[T] {
	if p.polls++; p.ready {
		return future.Ready(p.value)
	}
	return future.Pending[T]()
}

func (p *stub[T]) Drop() { p.drops++ }

type guard = stub[int]

// waiting polls f once, and expects it not to be ready.
func waiting[T any](t *testing.T, f future.Future[T]) *futuretest.Task[T] {
	t.Helper()
	task := futuretest.New(f)
	_, ready := task.Poll()
	require.False(t, ready)
	return task
}

func finish[T any](t *testing.T, task *futuretest.Task[T]) T {
	t.Helper()
	v, ready := task.Poll()
	require.True(t, ready)
	return v
}

func TestAsyncIsLazy(t *testing.T) {
	f := future.Async(func(*future.Co) int { t.Error("it ran"); return 0 })
	future.Drop(f)
	assert.PanicsWithValue(t, "future: Async polled after it was ready or dropped; a Select, Choose or Timeout drops what it is given, "+
		"so to wait for a future again, lend it with future.Borrow", func() { futuretest.New(f).Poll() })
}

func TestAwaitResumesWhereItLeftOff(t *testing.T) {
	a, b := ready(1), &stub[int]{value: 2}
	f := future.Async(func(co *future.Co) int { return future.Await(co, a) + future.Await(co, b) })
	task := waiting(t, f)
	b.ready = true
	assert.Equal(t, 3, finish(t, task))
	future.Drop(f)
	assert.Equal(t, []int{1, 2, 0, 0}, []int{a.polls, b.polls, a.drops, b.drops})
}

func TestDropUnwindsFromTheInsideOut(t *testing.T) {
	var order []string
	note := func(s string) func() { return func() { order = append(order, s) } }
	level := func(name string, inner future.Future[int]) future.Future[int] {
		return future.Async(func(co *future.Co) int {
			defer note(name)()
			future.Await(co, inner)
			note("went on")()
			return 0
		})
	}
	leaf := future.OnDrop(&stub[int]{}, note("leaf"))
	f := level("outer", level("middle", future.Race(level("inner", leaf))))
	waiting(t, f).Drop()
	future.Drop(f)
	assert.Equal(t, []string{"leaf", "inner", "middle", "outer"}, order)
}

func TestRecoverCannotUndoADrop(t *testing.T) {
	late, result := ready(0), &guard{}
	swallow := func(co *future.Co) (g *guard) {
		defer func() { _, g = recover(), result }()
		future.Await(co, &stub[int]{})
		return nil
	}
	waiting(t, future.Async(func(co *future.Co) int {
		swallow(co)
		future.Await(co, late)
		t.Error("it went on past an await")
		return 0
	})).Drop()
	assert.Equal(t, []int{0, 1}, []int{late.polls, late.drops})

	waiting(t, future.Async(func(co *future.Co) int {
		future.Await(co, future.Async(swallow))
		t.Error("the outer body went on")
		return 0
	})).Drop()
	assert.Equal(t, 1, result.drops)
}

func TestOuterBodyRecoversTheInnerBodysOwnPanicValue(t *testing.T) {
	sibling := &stub[int]{}
	got := finish(t, futuretest.New(future.Async(func(co *future.Co) (recovered any) {
		defer func() { recovered = recover() }()
		return future.Await(co, future.Join(sibling, future.Async(func(*future.Co) int { panic([]int{7}) })))
	})))
	assert.Equal(t, []int{7}, got)
	assert.Equal(t, 1, sibling.drops)
}

func TestCoThatOutlivedItsBodyFailsClearly(t *testing.T) {
	co := finish(t, futuretest.New(future.Async(func(co *future.Co) *future.Co { return co })))
	assert.PanicsWithValue(t, "future: Await on a Co whose body is not running", func() { future.Await(co, ready(1)) })
}

func TestInnerBodyCannotAwaitWithTheOuterCo(t *testing.T) {
	leaf := &stub[int]{}
	task := futuretest.New(future.Async(func(outer *future.Co) int {
		return future.Await(outer, future.Race(future.Async(func(*future.Co) int { return future.Await(outer, leaf) })))
	}))
	defer task.Drop()
	assert.PanicsWithValue(t, "future: Await with the Co of an enclosing body; use the inner body's own", func() { task.Poll() })
	assert.Equal(t, 1, leaf.drops)
}

func TestYieldWakesItself(t *testing.T) {
	task := waiting(t, future.Yield())
	assert.True(t, task.Woken())
	finish(t, task)
	assert.False(t, task.Woken())
}

func TestWakersAreEqualForOneTask(t *testing.T) {
	var wakers []future.Waker
	record := future.Func[int](func(cx *future.Context) future.Poll[int] {
		wakers = append(wakers, cx.Waker())
		return future.Pending[int]()
	})
	first := waiting(t, future.Join(record, record))
	second := waiting(t, record)
	assert.True(t, wakers[0] == wakers[1] && wakers[1] != wakers[2])

	future.Waker{}.Wake()
	wakers[2].WakeFrom(futuretest.Scope())
	assert.False(t, first.Woken())
	assert.True(t, second.Woken())
}

func TestBorrowKeepsProgress(t *testing.T) {
	leaf := &stub[int]{value: 5}
	f := future.Async(func(co *future.Co) int { return future.Await(co, leaf) })
	waiting(t, future.Borrow(f)).Drop()
	assert.Zero(t, leaf.drops)
	leaf.ready = true
	assert.Equal(t, 5, finish(t, futuretest.New(future.Async(func(co *future.Co) int { return future.Await(co, f) }))))
}

func TestOnDropRunsOnceAndOnlyIfUnfinished(t *testing.T) {
	var cleanup guard
	f := future.OnDrop(ready(1), cleanup.Drop)
	finish(t, futuretest.New(f))
	future.Drop(f)
	assert.Zero(t, cleanup.drops)

	f = future.OnDrop(ready(1), cleanup.Drop)
	future.Drop(f)
	future.Drop(f)
	assert.Equal(t, 1, cleanup.drops)
}

func TestJoinKeepsOrderAndPollsNoFinishedChild(t *testing.T) {
	slow, fast := &stub[string]{value: "slow"}, ready("fast")
	task := waiting(t, future.Join(slow, fast))
	slow.ready = true
	assert.Equal(t, []string{"slow", "fast"}, finish(t, task))
	assert.Equal(t, 1, fast.polls)
	assert.Empty(t, finish(t, futuretest.New(future.Join[int]())))
}

func TestDroppedJoinDropsChildrenAndValuesEvenIfOnePanics(t *testing.T) {
	value, unfinished := &guard{}, &stub[*guard]{}
	finished := ready(value)
	f := future.Join(future.OnDrop(&stub[*guard]{}, func() { panic("in Drop") }), finished, ready[*guard](nil), unfinished)
	assert.PanicsWithValue(t, "in Drop", waiting(t, f).Drop)
	future.Drop(f)
	assert.Equal(t, []int{1, 0, 1}, []int{value.drops, finished.drops, unfinished.drops})
}

func TestTryJoinStopsAtTheFirstError(t *testing.T) {
	type result = future.Result[*guard]
	value, unfinished := &guard{}, &stub[result]{}
	got := finish(t, futuretest.New(future.TryJoin(ready(result{Value: value}), ready(result{Err: io.EOF}), unfinished)))
	assert.Equal(t, io.EOF, got.Err)
	assert.Equal(t, []int{1, 1}, []int{value.drops, unfinished.drops})

	got = finish(t, futuretest.New(future.TryJoin(ready(result{Value: value}))))
	assert.Equal(t, future.Result[[]*guard]{Value: []*guard{value}}, got)
	assert.Equal(t, 1, value.drops)
}

func TestSelectDropsTheLoser(t *testing.T) {
	left, right := ready(1), ready("tie")
	assert.Equal(t, future.Either[int, string]{IsLeft: true, Left: 1}, finish(t, futuretest.New(future.Select(left, right))))
	assert.Equal(t, []int{0, 0, 1}, []int{left.drops, right.polls, right.drops})

	left = &stub[int]{}
	assert.Equal(t, future.Either[int, string]{Right: "r"}, finish(t, futuretest.New(future.Select(left, ready("r")))))
	assert.Equal(t, 1, left.drops)
	assert.Panics(t, func() { future.Race[int]() })
}

func TestWrappedValuesAreDropped(t *testing.T) {
	var ok, failed guard
	future.Either[int, future.Result[*guard]]{Right: future.Result[*guard]{Value: &ok}}.Drop()
	future.Result[*guard]{Value: &failed, Err: errors.ErrUnsupported}.Drop()
	assert.Equal(t, []int{1, 0}, []int{ok.drops, failed.drops})
}

func TestValuesOfAFinishedJoinAreDroppedIfNobodyTakesThem(t *testing.T) {
	var a, b guard
	finished := future.Join(future.Join(ready(&a), ready[*guard](nil)), future.Join(ready(&b)))
	waiting(t, future.Join(finished, &stub[[][]*guard]{})).Drop()
	assert.Equal(t, []int{1, 1}, []int{a.drops, b.drops})

	type cycle []cycle
	c := cycle{nil}
	c[0] = c
	assert.NotPanics(t, future.Result[cycle]{Value: c}.Drop)
}

func TestAlwaysReadyBranchCannotStarveAnother(t *testing.T) {
	charged := future.Func[int](func(cx *future.Context) future.Poll[int] {
		if !cx.Charge() {
			return future.Pending[int]()
		}
		return future.Ready(0)
	})
	task := futuretest.New(future.Async(func(co *future.Co) (wins int) {
		for future.Await(co, future.Select(charged, charged)).IsLeft {
			wins++
		}
		return wins
	}))
	defer task.Drop()
	_, ready := task.PollBudget(10)
	require.False(t, ready)
	require.True(t, task.Woken())
	wins, ready := task.PollBudget(10)
	assert.True(t, ready)
	assert.Equal(t, 10, wins)
}

func TestAsyncPolledAfterItPanickedFailsClearly(t *testing.T) {
	f := future.Async(func(*future.Co) int { panic("first") })
	assert.PanicsWithValue(t, "first", func() { futuretest.New(future.Borrow(f)).Poll() })
	assert.PanicsWithValue(t, "future: Async polled after it panicked", func() { futuretest.New(f).Poll() })
}
