package future_test

import (
	"fmt"
	"io"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/edo/edo/final"
	"github.com/edo/edo/final/future"
	"github.com/edo/edo/final/futuretest"
	"github.com/edo/edo/final/internal/runtimetest"
)

// turnsUntilWin runs a loop with a race of n ready futures and some other races in each
// turn, until the future at index wins. It gives up after limit turns.
func turnsUntilWin(co *future.Co, n, index, others, limit int) (turns int) {
	fs := make([]future.Future[int], n)
	for i := range fs {
		fs[i] = ready(i)
	}
	for ; turns < limit && future.Await(co, future.Race(fs...)) != index; turns++ {
		for range others {
			future.Await(co, future.Race(fs[0], fs[1]))
		}
		future.Await(co, future.Yield()) // so the budget never runs out
	}
	return turns
}

func TestLoopThatNeverSpendsItsBudgetStillSeesEveryFuture(t *testing.T) {
	const limit = 3000
	runtimetest.EachWith(t, final.Config{DisableBudget: true}, func(t *testing.T, rt *final.Runtime) {
		for _, others := range []int{0, 1, 2, 3, 7, 126, 127} {
			for n := 2; n <= 4; n++ {
				for index := 1; index < n; index++ {
					runtimetest.Run(t, rt, func(co *future.Co) {
						assert.Less(t, turnsUntilWin(co, n, index, others, limit), limit, "future %d of %d, beside %d races", index, n, others)
					})
				}
			}
		}
	})
}

func TestATasksFirstTiesGoToTheFirstFuture(t *testing.T) {
	runtimetest.Each(t, func(t *testing.T, rt *final.Runtime) {
		for range 3 { // whatever the tasks before it did
			runtimetest.Run(t, rt, func(co *future.Co) { assert.Equal(t, 204, turnsUntilWin(co, 2, 1, 0, 1000)) })
		}
	})
}

func TestLoopOfRacesYieldsThoughItsFuturesTakeNoBudget(t *testing.T) {
	runtimetest.Run(t, runtimetest.Paused(t), func(co *future.Co) {
		stop := final.Spawn(co, ready(0))
		for turns := 0; future.Await(co, future.Select(ready(0), future.Borrow(stop))).IsLeft; turns++ {
			require.Less(t, turns, 1000, "the other task never ran")
		}
	})
}

func TestChooseGivesTheWinnerAndDropsTheRest(t *testing.T) {
	value := &guard{}
	slow, off, quick, last := &stub[int]{}, ready("off"), ready(value), ready(1.5)
	winner := future.Case(quick)
	choice := future.Choose(future.Case(slow), future.Case(off).If(false), winner.If(true), future.Case(last))
	assert.Same(t, winner, finish(t, futuretest.New(choice)))
	future.Drop(choice)
	assert.Same(t, value, winner.Value)
	assert.Equal(t, []int{1, 1, 0, 1, 0}, []int{slow.drops, off.drops, quick.drops, last.drops, value.drops})
	assert.Zero(t, off.polls)
}

func TestValuesOfBranchesAreDroppedIfNobodyTakesThem(t *testing.T) {
	var chosen, gathered, early guard
	never, unused := &stub[int]{}, &stub[int]{}
	f := future.All(
		future.Case(future.Choose(future.Case(ready(&chosen)))),
		future.Case(future.All(future.Case(ready(future.Ok(&gathered))), future.Case(ready("")))),
		future.Case(ready(&early)),
		future.Case(never),
	)
	waiting(t, f).Drop()
	future.Drop(f)
	future.Case(unused).Drop()
	assert.Equal(t, []int{1, 1, 1, 1, 1}, []int{chosen.drops, gathered.drops, early.drops, never.drops, unused.drops})
}

func panicOf(fn func()) (message string) {
	defer func() { message = fmt.Sprint(recover()) }()
	fn()
	return ""
}

func TestCombinatorThatWouldNeverFinishSaysWhy(t *testing.T) {
	sibling := &stub[int]{}
	assert.Contains(t, panicOf(func() { future.Join(sibling, nil) }), "index 1 of a join is nil")
	assert.Equal(t, 1, sibling.drops)
	assert.Contains(t, panicOf(func() { future.TryJoin[int](nil) }), "index 0 of a join is nil")
	assert.Contains(t, panicOf(func() { future.Race[int](nil, nil) }), "never finish")
	assert.Contains(t, panicOf(func() { future.Choose(future.Case(ready(1)).If(false)) }), "never finish")
	assert.Contains(t, panicOf(func() { future.Select[int, int](nil, ready(1)) }), "nil future")
	assert.Contains(t, panicOf(func() { future.Case[int](nil) }), "nil future")
	assert.Equal(t, 1, finish(t, futuretest.New(future.Race(nil, ready(1)))))
}

func usedTwice[T any](t *testing.T, fresh func() future.Future[T]) {
	t.Helper()
	finished, dropped := fresh(), fresh()
	finish(t, futuretest.New(finished))
	future.Drop(dropped)
	assert.Contains(t, panicOf(func() { futuretest.New(finished).Poll() }), "future.Borrow")
	assert.Contains(t, panicOf(func() { futuretest.New(dropped).Poll() }), "future.Borrow")
}

func TestCombinatorThatIsUsedTwiceNamesBorrow(t *testing.T) {
	usedTwice(t, func() future.Future[int] { return future.Race(ready(1)) })
	usedTwice(t, func() future.Future[[]int] { return future.Join(ready(1)) })
	usedTwice(t, func() future.Future[future.Result[[]int]] { return future.TryJoin(ready(future.Fail[int](io.EOF))) })
	usedTwice(t, func() future.Future[string] { return future.Map(ready('a'), func(r rune) string { return string(r) }) })
	usedTwice(t, func() future.Future[int] { return future.OnDrop(ready(1), func() {}) })

	branch := future.Case(ready(1))
	future.Drop(future.Choose(branch))
	assert.Contains(t, panicOf(func() { future.Choose(branch) }), "future.Borrow")
}

func TestResultOfADroppedTryAsyncIsDropped(t *testing.T) {
	var value guard
	waiting(t, future.TryAsync(func(co *future.Co) (g *guard, _ error) {
		defer func() { _, g = recover(), &value }()
		future.Await(co, &stub[int]{})
		return nil, io.EOF
	})).Drop()
	assert.Equal(t, 1, value.drops)
}
