package final_test

import (
	"net"
	"runtime"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/edo/edo/final"
	"github.com/edo/edo/final/future"
	"github.com/edo/edo/final/internal/runtimetest"
	"github.com/edo/edo/final/socket"
	"github.com/edo/edo/final/timer"
)

var oneWorker = final.Config{Workers: 1}

func TestEveryTaskOfATreeRunsOnce(t *testing.T) {
	var tree func(depth int) future.Future[int]
	tree = func(depth int) future.Future[int] {
		if depth == 0 {
			return value(1)
		}
		return future.Async(func(co *future.Co) (leaves int) {
			var children [24]*final.JoinHandle[int]
			for i := range children {
				children[i] = final.Spawn(co, tree(depth-1))
			}
			for _, child := range children {
				leaves += future.Await(co, child).Value
			}
			return leaves
		})
	}
	runtimetest.Each(t, func(t *testing.T, rt *final.Runtime) {
		runtimetest.Run(t, rt, func(co *future.Co) { assert.Equal(t, 24*24*24, future.Await(co, tree(3))) })
	})
}

func TestNoWakeFromOutsideIsLost(t *testing.T) {
	// One worker has no monitor, which would cover up for a lost wake.
	for name, config := range map[string]final.Config{"one": oneWorker, "four": {}, "no I/O": {Workers: 1, DisableIO: true}} {
		t.Run(name, func(t *testing.T) {
			runtimetest.EachWith(t, config, func(t *testing.T, rt *final.Runtime) {
				wakers := make(chan future.Waker, 1)
				defer close(wakers)
				go func() {
					for w := range wakers {
						w.Wake()
					}
				}()
				polls := 0
				runtimetest.Run(t, rt, func(co *future.Co) {
					future.Await(co, future.Func[int](func(cx *future.Context) future.Poll[int] {
						if polls++; polls == 300 {
							return future.Ready(0)
						}
						wakers <- cx.Waker()
						return future.Pending[int]()
					}))
				})
			})
		})
	}
}

func TestWakesMergeAndLateOnesDoNothing(t *testing.T) {
	runtimetest.EachWith(t, oneWorker, func(t *testing.T, rt *final.Runtime) {
		var waker future.Waker
		polls := 0
		runtimetest.Run(t, rt, func(co *future.Co) {
			final.Spawn(co, future.Func[int](func(cx *future.Context) future.Poll[int] {
				waker = cx.Waker()
				polls++
				return future.Pending[int]()
			}))
			future.Await(co, future.Yield())
			for range 10 {
				waker.Wake()
				waker.WakeFrom(co)
			}
			future.Await(co, timer.Sleep(2*time.Millisecond))
			future.Await(co, future.Yield())
		})
		require.NoError(t, rt.Close())
		waker.Wake()
		assert.Equal(t, 2, polls)
	})
}

func TestIdleWorkersStealUntilAllAreBusy(t *testing.T) {
	const workers = 8
	rt := runtimetest.New(t, final.Config{Workers: workers})
	var arrived sync.WaitGroup
	arrived.Add(workers)
	runtimetest.Run(t, rt, func(co *future.Co) {
		var set final.JoinSet[struct{}]
		for range workers { // all land on this worker, and none ends until all have begun
			set.Spawn(co, future.Do(func(*future.Co) { arrived.Done(); arrived.Wait() }))
		}
		for set.Len() > 0 {
			require.NoError(t, future.Await(co, set.Next()).Err)
		}
	})
}

func TestLatestSpawnRunsFirstOnlyWithTheLIFOSlot(t *testing.T) {
	order := func(config final.Config) (ran []int) {
		runtimetest.Run(t, runtimetest.New(t, config), func(co *future.Co) {
			for i := range 3 {
				final.Spawn(co, future.Do(func(*future.Co) { ran = append(ran, i) }))
			}
			future.Await(co, future.Yield())
		})
		return ran
	}
	assert.Equal(t, []int{2, 0, 1}, order(oneWorker))
	assert.Equal(t, []int{0, 1, 2}, order(final.Config{Workers: 1, DisableLIFOSlot: true}))
	assert.Equal(t, []int{0, 1, 2}, order(final.Config{CurrentThread: true}))
}

func TestYieldMakesWayForANewTaskAtEveryPlaceInALIFOChain(t *testing.T) {
	var nest func(depth int) future.Future[bool]
	nest = func(depth int) future.Future[bool] {
		return future.Async(func(co *future.Co) (ran bool) {
			if depth > 0 {
				return future.Await(co, final.Spawn(co, nest(depth-1))).Value
			}
			child := final.Spawn(co, value(0))
			future.Await(co, future.Yield())
			return child.Done()
		})
	}
	for depth := range 9 {
		ran, err := final.BlockOn(runtimetest.New(t, oneWorker), nest(depth))
		require.NoError(t, err)
		assert.True(t, ran, "%d spawns deep", depth)
	}
}

func TestWakeStaysOnTheWorkerOnlyDuringAPoll(t *testing.T) {
	// Behind tasks on the ring, one in the LIFO slot runs first, and one on the
	// global queue last.
	place := func(wake func(co *future.Co, w future.Waker)) (ranAfter int) {
		runtimetest.Run(t, runtimetest.New(t, oneWorker), func(co *future.Co) {
			var waker future.Waker
			ran := 0
			woken := final.Spawn(co, future.Func[int](func(cx *future.Context) future.Poll[int] {
				if waker == cx.Waker() {
					return future.Ready(ran)
				}
				waker = cx.Waker()
				return future.Pending[int]()
			}))
			future.Await(co, future.Yield())
			for range 3 {
				final.Spawn(co, future.Do(func(*future.Co) { ran++ }))
			}
			wake(co, waker)
			ranAfter = future.Await(co, woken).Value
		})
		return ranAfter
	}
	assert.Equal(t, 0, place(func(co *future.Co, w future.Waker) { w.WakeFrom(co) }))
	assert.Equal(t, 3, place(func(_ *future.Co, w future.Waker) { w.Wake() }))
	assert.Equal(t, 3, place(func(co *future.Co, w future.Waker) {
		future.Await(co, timer.Timeout(0, future.Do(func(co *future.Co) {
			defer w.WakeFrom(co)
			future.Await(co, runtimetest.Never())
		})))
	}))
}

// hogs are ways to keep a worker busy forever. Each counts its steps.
var hogs = map[string]func(co *future.Co, steps *int){
	"two tasks wake each other": func(co *future.Co, steps *int) {
		var wakers [2]future.Waker
		for i := range wakers {
			final.Spawn(co, future.Func[int](func(cx *future.Context) future.Poll[int] {
				*steps++
				wakers[i] = cx.Waker()
				cx.Wake(wakers[1-i])
				return future.Pending[int]()
			}))
		}
	},
	"a task respawns itself": func(co *future.Co, steps *int) {
		var respawn future.Func[int]
		respawn = func(cx *future.Context) future.Poll[int] {
			*steps++
			final.Spawn(cx, respawn)
			return future.Ready(0)
		}
		final.Spawn(co, respawn)
	},
	"a loop on an accept that fails at once": func(co *future.Co, steps *int) {
		l, err := socket.Listen(co, "tcp", "127.0.0.1:0")
		if err != nil {
			panic(err)
		}
		l.Close()
		loop(co, steps, func(co *future.Co) { future.Await(co, l.Accept()) })
	},
	"a loop that sends datagrams": func(co *future.Co, steps *int) {
		c, err := socket.ListenPacket(co, "udp", "127.0.0.1:0")
		if err != nil {
			panic(err)
		}
		self := c.LocalAddr().(*net.UDPAddr).AddrPort()
		loop(co, steps, func(co *future.Co) { future.Await(co, c.WriteTo([]byte{0}, self)) })
	},
	"a loop on a datagram read that fails at once": func(co *future.Co, steps *int) {
		c, err := socket.ListenPacket(co, "udp", "127.0.0.1:0")
		if err != nil {
			panic(err)
		}
		c.Close()
		loop(co, steps, func(co *future.Co) { future.Await(co, c.ReadFrom([]byte{0})) })
	},
	"a loop on a sleep that is due": func(co *future.Co, steps *int) {
		loop(co, steps, func(co *future.Co) { future.Await(co, timer.Sleep(0)) })
	},
	"a loop on a timeout that has expired": func(co *future.Co, steps *int) {
		loop(co, steps, func(co *future.Co) { future.Await(co, timer.Timeout(0, runtimetest.Never())) })
	},
	"a loop on an empty JoinSet": func(co *future.Co, steps *int) {
		var set final.JoinSet[int]
		loop(co, steps, func(co *future.Co) { future.Await(co, set.Next()) })
	},
	"a loop that yields": func(co *future.Co, steps *int) {
		loop(co, steps, func(co *future.Co) { future.Await(co, future.Yield()) })
	},
}

func loop(co *future.Co, steps *int, step func(co *future.Co)) {
	final.Spawn(co, future.Do(func(co *future.Co) {
		for ; ; *steps++ {
			step(co)
		}
	}))
}

func TestHogStarvesNobody(t *testing.T) {
	for name, hog := range hogs {
		t.Run(name, func(t *testing.T) {
			runtimetest.EachWith(t, oneWorker, func(t *testing.T, rt *final.Runtime) {
				runtimetest.Run(t, rt, func(co *future.Co) {
					steps := 0
					hog(co, &steps)
					for steps < 10 {
						future.Await(co, future.Yield())
					}

					before := steps
					future.Await(co, future.Yield())
					assert.LessOrEqual(t, steps-before, 128, "steps before a task on the ring ran")

					before = steps
					future.Await(co, final.Spawn(rt, value(0)))
					assert.LessOrEqual(t, steps-before, 3*128, "steps before a task on the global queue ran")

					future.Await(co, timer.Sleep(time.Millisecond)) // the driver gets its turn too
				})
			})
		})
	}
}

func TestTaskWokenByEveryTurnOfTheDriverCannotJumpTheQueue(t *testing.T) {
	runtimetest.EachWith(t, final.Config{Workers: 1, EventInterval: 1}, func(t *testing.T, rt *final.Runtime) {
		runtimetest.Run(t, rt, func(co *future.Co) {
			sleep, polls := timer.Sleep(time.Hour), 0
			final.Spawn(co, future.Func[int](func(cx *future.Context) future.Poll[int] {
				if polls++; polls == 1000 {
					return future.Ready(0)
				}
				sleep.Reset(time.Hour)
				sleep.Poll(cx)
				sleep.ResetUntil(time.Time{})
				return future.Pending[int]()
			}))
			future.Await(co, future.Yield())
			assert.LessOrEqual(t, polls, 2)
		})
	})
}

func TestAcceptLoopThatAlwaysSucceedsYields(t *testing.T) {
	runtimetest.EachWith(t, final.Config{Workers: 1, Budget: 4}, func(t *testing.T, rt *final.Runtime) {
		l, err := socket.Listen(rt, "tcp", "127.0.0.1:0")
		require.NoError(t, err)
		for range 20 {
			client, err := net.Dial("tcp", l.Addr().String())
			require.NoError(t, err)
			defer client.Close()
		}
		runtimetest.Run(t, rt, func(co *future.Co) {
			accepted := 0
			loop(co, &accepted, func(co *future.Co) { future.Await(co, l.Accept()).Drop() })
			for accepted == 0 {
				future.Await(co, future.Yield())
			}
			assert.LessOrEqual(t, accepted, 4)
		})
	})
}

func TestBudgetCountsOperationsButNotWaits(t *testing.T) {
	opsPerPoll := func(config final.Config) (ops int) {
		runtimetest.Run(t, runtimetest.New(t, config), func(co *future.Co) {
			waiting := timer.Sleep(time.Hour)
			defer waiting.Drop()
			future.Await(co, future.Func[int](func(cx *future.Context) future.Poll[int] {
				for range 500 {
					waiting.Poll(cx)
				}
				for ops < 1000 && cx.Charge() {
					ops++
				}
				return future.Ready(0)
			}))
		})
		return ops
	}
	assert.Equal(t, 128, opsPerPoll(final.Config{}))
	assert.Equal(t, 7, opsPerPoll(final.Config{Budget: 7}))
	assert.Equal(t, 1000, opsPerPoll(final.Config{DisableBudget: true}))
}

func TestGlobalQueueIntervalSetsHowLongOutsideWorkWaits(t *testing.T) {
	for _, interval := range []int{2, 10, 50} {
		rt := runtimetest.New(t, final.Config{CurrentThread: true, GlobalQueueInterval: interval})
		runtimetest.Run(t, rt, func(co *future.Co) {
			steps := 0
			hogs["a task respawns itself"](co, &steps)
			count := future.Func[int](func(*future.Context) future.Poll[int] { return future.Ready(steps) })
			first, second := final.Spawn(rt, count), final.Spawn(rt, count)
			later := future.Await(co, second).Value
			assert.Equal(t, interval-1, later-future.Await(co, first).Value)
		})
	}
}

func TestEventIntervalSetsHowLongADueTimerWaits(t *testing.T) {
	for _, interval := range []int{5, 200} {
		rt := runtimetest.New(t, final.Config{CurrentThread: true, EventInterval: interval})
		runtimetest.Run(t, rt, func(co *future.Co) {
			steps := 0
			hogs["a task respawns itself"](co, &steps)
			sleep := timer.Sleep(time.Hour)
			future.Await(co, future.Func[struct{}](func(cx *future.Context) future.Poll[struct{}] {
				p := sleep.Poll(cx)
				sleep.ResetUntil(time.Time{})
				return p
			}))
			assert.InDelta(t, interval, steps, 2)
		})
	}
}

func TestBlockedWorkerDoesNotStrandItsLIFOTask(t *testing.T) {
	rt := runtimetest.New(t, final.Config{Workers: 2})
	runtimetest.Run(t, rt, func(co *future.Co) {
		for range 5 {
			future.Await(co, timer.Sleep(5*time.Millisecond)) // the other worker falls asleep
			ran := make(chan struct{})
			final.Spawn(co, future.Do(func(*future.Co) { close(ran) }))
			receive(t, ran)
		}
	})
}

func TestBlockedWorkerDoesNotStrandTimersOrIO(t *testing.T) {
	rt := runtimetest.New(t, final.Config{Workers: 2})
	l, err := socket.Listen(rt, "tcp", "127.0.0.1:0")
	require.NoError(t, err)
	accepted := make(chan struct{})
	final.Spawn(rt, future.Do(func(co *future.Co) {
		for future.Await(co, l.Accept()).Err == nil {
			future.Await(co, timer.Sleep(time.Millisecond))
			accepted <- struct{}{}
		}
	}))
	runtimetest.Run(t, rt, func(co *future.Co) {
		for range 5 {
			// The worker that fires this timer leaves the driver to run us.
			future.Await(co, timer.Sleep(5*time.Millisecond))
			client, err := net.Dial("tcp", l.Addr().String())
			require.NoError(t, err)
			receive(t, accepted)
			client.Close()
		}
	})
}

func TestCurrentThreadRunsOnlyDuringBlockOn(t *testing.T) {
	rt := runtimetest.New(t, final.Config{CurrentThread: true})
	steps := 0 // shared with no lock: the race detector is part of this test
	for range 3 {
		final.Spawn(rt, future.Do(func(co *future.Co) {
			for ; ; steps++ {
				future.Await(co, future.Yield())
			}
		}))
	}
	for range 3 {
		before := steps
		time.Sleep(5 * time.Millisecond)
		require.Equal(t, before, steps)
		runtimetest.Run(t, rt, func(co *future.Co) { until(co, func() bool { return steps > before }) })
	}
}

func TestConcurrentBlockOns(t *testing.T) {
	runtimetest.Each(t, func(t *testing.T, rt *final.Runtime) {
		var callers sync.WaitGroup
		for caller := range 8 {
			callers.Go(func() {
				for i := range 20 {
					sum, err := final.BlockOn(rt, add(caller, i, time.Duration(i%2)))
					assert.NoError(t, err)
					assert.Equal(t, caller+i, sum)
				}
			})
		}
		callers.Wait()
	})
}

func TestHandleAndTimerMoveBetweenRuntimes(t *testing.T) {
	other := runtimetest.New(t, oneWorker)
	runtimetest.Each(t, func(t *testing.T, rt *final.Runtime) {
		sleep := timer.Sleep(20 * time.Millisecond)
		runtimetest.Run(t, rt, func(co *future.Co) {
			assert.Equal(t, 3, future.Await(co, final.Spawn(other, add(1, 2, time.Millisecond))).Value)
			future.Await(co, future.Race(future.Borrow(sleep), value(struct{}{})))
		})
		require.NoError(t, rt.Close())
		runtimetest.Run(t, other, func(co *future.Co) { future.Await(co, sleep) })
	})
}

func TestIdleRuntimeSleepsMonitorAndAll(t *testing.T) {
	rt := runtimetest.New(t, final.Config{Workers: 4})
	final.Spawn(rt, add(1, 2, time.Hour))
	runtimetest.Run(t, rt, func(co *future.Co) { future.Await(co, timer.Sleep(5*time.Millisecond)) })

	stacks := make([]byte, 1<<20)
	asleepInARow := 0
	eventually(t, func() bool {
		dump := string(stacks[:runtime.Stack(stacks, true)])
		if asleepInARow++; strings.Count(dump, "(*Seat).Park(") != 4 || !strings.Contains(dump, "(*Sleepers).WaitUntilBusy(") {
			asleepInARow = 0
		}
		return asleepInARow == 20
	}, "every worker stays parked, and the monitor stops ticking")
}
