package final_test

import (
	"fmt"
	"regexp"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/edo/edo/final"
	"github.com/edo/edo/final/future"
	"github.com/edo/edo/final/futuretest"
	"github.com/edo/edo/final/internal/runtimetest"
	"github.com/edo/edo/final/timer"
)

func outermost(co *future.Co, f nothing) { limited(co, f) }
func between(co *future.Co, f nothing)   { limited(co, f) }

// threeDeep awaits inner through two bodies, each on a coroutine of its own.
func threeDeep(inner func(*future.Co)) nothing {
	middle := future.Do(func(co *future.Co) { between(co, future.Do(inner)) })
	return future.Do(func(co *future.Co) { outermost(co, middle) })
}

// landmarks returns the functions above that err's stack names, in order.
func landmarks(err error) string {
	return strings.Join(regexp.MustCompile(`\b(explode|quit|between|outermost)\b`).FindAllString(fmt.Sprint(err), -1), " ")
}

func quit() { runtime.Goexit() }

func TestAPanicShowsItsChainOfAwaits(t *testing.T) {
	everyKind(t, func(t *testing.T, rt *final.Runtime) {
		for name, fail := range map[string]func(){"explode": explode, "quit": quit} {
			failing := func(co *future.Co) { future.Await(co, future.Yield()); fail() }
			_, err := final.BlockOn(rt, threeDeep(failing))
			assert.Equal(t, name+" between outermost", landmarks(err))

			joined, err := final.BlockOn(rt, final.Spawn(rt, threeDeep(failing)))
			require.NoError(t, err)
			assert.Equal(t, name+" between outermost", landmarks(joined.Err))
		}

		_, err := final.BlockOn(rt, abortedOnceWaiting(threeDeep(func(co *future.Co) {
			defer explode()
			future.Await(co, runtimetest.Never())
		})))
		assert.Contains(t, landmarks(err), "explode between outermost", "a panic during a drop")
	})
}

func TestAPanicDoesNotTakeTheStackOfAnEqualOneThatWasRecovered(t *testing.T) {
	_, err := final.BlockOn(runtimetest.New(t, oneWorker), future.Do(func(co *future.Co) {
		assert.Panics(t, func() { between(co, future.Do(func(*future.Co) { explode() })) })
		outermost(co, future.Do(func(*future.Co) { explode() }))
	}))
	assert.Equal(t, "explode outermost", landmarks(err))
}

// Go walks the stack from its top for each panic. So a chain whose bodies each raise
// the panic again, on top of the last, takes quadratic time.
func TestPanicsDoNotPileUpAlongAChain(t *testing.T) {
	for name, innermost := range map[string]func(co *future.Co){
		"a drop":                func(co *future.Co) { future.Await(co, runtimetest.Never()) },
		"a panic":               func(*future.Co) { explode() },
		"a panic during a drop": func(co *future.Co) { defer explode(); future.Await(co, runtimetest.Never()) },
	} {
		piled, f := 0, future.Do(innermost)
		for range 200 {
			inner := f
			f = future.Do(func(co *future.Co) { future.Await(co, inner) })
		}
		task := futuretest.New(future.Do(func(co *future.Co) {
			defer func() { _, piled = recover(), panicsOnTheStack() }()
			future.Await(co, f)
		}))
		task.Poll()
		task.Drop()
		assert.Equal(t, 1, piled, name)
	}
}

func panicsOnTheStack() (n int) {
	stack := make([]uintptr, 10_000)
	for _, pc := range stack[:runtime.Callers(0, stack)] {
		if runtime.FuncForPC(pc-1).Name() == "runtime.gopanic" {
			n++
		}
	}
	return n
}

func TestRecoverTellsADropFromACrash(t *testing.T) {
	var recovered []any
	watch := func(f nothing) nothing {
		return future.Do(func(co *future.Co) {
			defer func() { recovered = append(recovered, recover()) }()
			future.Await(co, f)
		})
	}
	crashing := future.OnDrop(timer.Sleep(time.Hour), explode)
	task := futuretest.New(watch(future.Race(watch(watch(crashing)))))
	task.Poll()
	task.Drop()
	require.Len(t, recovered, 3)
	assert.NotEqual(t, future.ErrDropped, recovered[0])
	assert.Equal(t, []any{future.ErrDropped, future.ErrDropped}, recovered[1:])
}

// One worker, so that each body gets the coroutine of the one before.
func TestABodyIsNotTroubledByTheDroppedOneBeforeIt(t *testing.T) {
	runtimetest.Run(t, runtimetest.Paused(t), func(co *future.Co) {
		var seen []any
		sleeper := func() nothing {
			return future.Do(func(co *future.Co) {
				defer func() { seen = append(seen, recover()) }()
				future.Await(co, timer.Sleep(time.Minute))
			})
		}
		future.Await(co, timer.Timeout(time.Second, sleeper()))
		future.Await(co, timer.Timeout(time.Hour, sleeper()))
		future.Await(co, future.Select(sleeper(), future.Yield()))
		future.Await(co, future.Choose(future.Case(sleeper()), future.Case(future.Yield())))
		future.Await(co, future.Race(sleeper()))
		assert.Equal(t, []any{future.ErrDropped, nil, future.ErrDropped, future.ErrDropped, nil}, seen)
	})
}

func TestTheCoOfADroppedBodyCannotEndTheNextBody(t *testing.T) {
	runtimetest.Run(t, runtimetest.Paused(t), func(co *future.Co) {
		var stale *future.Co
		future.Await(co, timer.Timeout(time.Second, future.Do(func(co *future.Co) {
			stale = co
			future.Await(co, runtimetest.Never())
		})))
		future.Await(co, future.Race(future.Do(func(*future.Co) {
			for range 200 {
				assert.PanicsWithValue(t, future.ErrDropped, func() { future.Await(stale, future.Yield()) })
			}
		})))
	})
}

func TestAFutureThatALoopGaveAwayNamesBorrow(t *testing.T) {
	rt := runtimetest.Paused(t)
	body, handle := nap(), final.Spawn(rt, nap())
	for _, turn := range []func(*future.Co){
		func(co *future.Co) { future.Await(co, timer.Timeout(1, body)) },
		func(co *future.Co) { future.Await(co, timer.Timeout(1, handle)) },
	} {
		_, err := final.BlockOn(rt, future.Do(func(co *future.Co) { turn(co); turn(co) }))
		var p *final.PanicError
		require.ErrorAs(t, err, &p)
		assert.Contains(t, p.Value, "future.Borrow")
	}
}

func TestLoopThatRecoversFromEveryPanicCanStillBeDropped(t *testing.T) {
	configs := []final.Config{{CurrentThread: true}, {Workers: 2}, {Workers: 1, PinWorkers: runtime.GOOS == "linux"}}
	for _, config := range configs {
		runtimetest.Run(t, runtimetest.New(t, config), func(co *future.Co) {
			recovers, cleanups := 0, 0
			handleOne := func(co *future.Co) {
				defer func() {
					if recover() != nil {
						recovers++
					}
				}()
				future.Await(co, runtimetest.Never())
			}
			stubborn := func(cleanup func()) future.Future[struct{}] {
				return future.Do(func(co *future.Co) {
					defer cleanup()
					for recovers = 0; recovers < 10_000; {
						handleOne(co)
					}
				})
			}
			future.Await(co, future.Select(stubborn(func() { cleanups++ }), future.Yield()))
			assert.Equal(t, []int{101, 1}, []int{recovers, cleanups})

			crash := func() { panic("in a defer") }
			nested := future.Do(func(co *future.Co) { future.Await(co, stubborn(crash)) })
			for _, f := range []future.Future[struct{}]{stubborn(crash), nested} {
				assert.ErrorContains(t, future.Await(co, final.Spawn(co, future.Select(f, future.Yield()))).Err, "in a defer")
			}
		})
	}
}
