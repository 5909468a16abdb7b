package channel_test

import (
	"context"
	"errors"
	"slices"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/edo/edo/final"
	"github.com/edo/edo/final/channel"
	"github.com/edo/edo/final/future"
	"github.com/edo/edo/final/internal/runtimetest"
	"github.com/edo/edo/final/internal/wait/waittest"
	"github.com/edo/edo/final/timer"
)

func TestSendersOnTwoRuntimesAndAGoroutineKeepTheirOrder(t *testing.T) {
	const senders, each = 5, 500
	type message struct{ from, n int }
	runtimetest.Each(t, func(t *testing.T, rt *final.Runtime) {
		tx, rx := channel.Bounded[message](3)
		other := runtimetest.New(t, final.Config{Workers: 2})
		for from, home := range []*final.Runtime{rt, rt, other, other} {
			tx := tx.Clone()
			final.Spawn(home, future.Do(func(co *future.Co) {
				defer tx.Close()
				for n := range each {
					assert.NoError(t, future.Await(co, tx.Send(message{from, n})).Err)
				}
			}))
		}
		go func() {
			defer tx.Close()
			for n := range each {
				waittest.BlockOn(tx.Reserve()).Value.Send(nil, message{senders - 1, n})
			}
		}()
		runtimetest.Run(t, rt, func(co *future.Co) {
			defer rx.Drop()
			var next [senders]int
			for range senders * each {
				m := must(future.Try(co, rx.Recv()))
				require.Equal(t, next[m.from], m.n)
				require.LessOrEqual(t, rx.Len(), 3)
				next[m.from]++
			}
			require.ErrorIs(t, future.Await(co, rx.Recv()).Err, channel.ErrClosed)
		})
	})
}

func TestEveryValueIsReceivedOrDroppedOnceWhenBothEndsKeepGivingUp(t *testing.T) {
	runtimetest.Each(t, func(t *testing.T, rt *final.Runtime) {
		tx, rx := channel.Bounded[*parcel](1)
		parcels := make([]parcel, 2000)
		var received atomic.Int32
		runtimetest.Run(t, rt, func(co *future.Co) {
			var tasks []future.Future[future.Result[struct{}]]
			for share := range slices.Chunk(parcels, 500) {
				tx := tx.Clone()
				tasks = append(tasks, final.Spawn(co, future.Do(func(co *future.Co) {
					defer tx.Close()
					for i := range share {
						future.Await(co, future.Select(tx.Send(&share[i]), future.Yield()))
					}
				})), final.Spawn(co, future.Do(func(co *future.Co) {
					for {
						switch won := future.Await(co, future.Select(rx.Recv(), future.Yield())); {
						case won.IsLeft && won.Left.Err != nil:
							return
						case won.IsLeft:
							received.Add(1)
							won.Left.Value.Drop()
						}
					}
				})))
			}
			tx.Close()
			must(future.Try(co, future.TryJoin(tasks...)))
		})
		assert.Positive(t, received.Load())
		for i := range parcels {
			require.EqualValues(t, 1, parcels[i].drops.Load(), "value %d", i)
		}
	})
}

func TestEverySubscriberAccountsForEveryValue(t *testing.T) {
	const values = 2000
	runtimetest.Each(t, func(t *testing.T, rt *final.Runtime) {
		b, w := channel.NewBroadcast[int](4), channel.NewWatch(0)
		runtimetest.Run(t, rt, func(co *future.Co) {
			var readers []future.Future[future.Result[int]]
			for range 10 {
				sub, watcher := b.Subscribe(), w.Subscribe()
				readers = append(readers, final.Spawn(co, future.Async(func(co *future.Co) (next int) {
					defer sub.Close()
					for {
						v, err := future.Try(co, sub.Recv())
						if lag, ok := errors.AsType[*channel.LagError](err); ok {
							next += int(lag.Missed)
						} else if err != nil {
							return next
						} else {
							assert.Equal(t, next, v)
							next++
						}
					}
				})), final.Spawn(co, future.Async(func(co *future.Co) (last int) {
					for {
						v, err := future.Try(co, watcher.Changed())
						if err != nil {
							return last
						}
						assert.Greater(t, v, last)
						last = v
					}
				})))
			}
			for v := range values {
				must(b.Send(co, v))
				require.NoError(t, w.Set(co, v+1))
				if v%7 == 0 {
					future.Await(co, future.Yield())
				}
			}
			b.Close()
			w.Close()
			assert.Equal(t, slices.Repeat([]int{values}, 20), must(future.Try(co, future.TryJoin(readers...))))
		})
	})
}

func TestAnAbortedServerFailsItsCallers(t *testing.T) {
	runtimetest.Each(t, func(t *testing.T, rt *final.Runtime) {
		tx, rx := channel.Bounded[*channel.OneshotSender[int]](1)
		runtimetest.Run(t, rt, func(co *future.Co) {
			server := final.Spawn(co, future.OnDrop(runtimetest.Never(), rx.Drop))
			var calls []future.Future[future.Result[int]]
			for range 3 { // one is in the queue, and two wait for room
				reply, answer := channel.Oneshot[int]()
				final.Spawn(co, tx.Send(reply))
				calls = append(calls, answer)
			}
			future.Await(co, future.Yield())
			server.Abort()
			for _, result := range future.Await(co, future.Join(calls...)) {
				assert.ErrorIs(t, result.Err, channel.ErrClosed)
			}
		})
	})
}

func TestATimeoutEndsALoopOnAChannelThatIsAlwaysReady(t *testing.T) {
	runtimetest.Each(t, func(t *testing.T, rt *final.Runtime) {
		tx, rx := channel.Bounded[int](1)
		runtimetest.Run(t, rt, func(co *future.Co) {
			_, err := future.Try(co, timer.Timeout(time.Millisecond, future.Do(func(co *future.Co) {
				for {
					future.Await(co, tx.Send(1))
					future.Await(co, rx.Recv())
				}
			})))
			assert.ErrorIs(t, err, context.DeadlineExceeded)
		})
	})
}

// This is why an awaited future is never used again.
func TestDroppingAFinishedFutureHarmsNoLaterOne(t *testing.T) {
	runtimetest.Run(t, runtimetest.Paused(t), func(co *future.Co) {
		tx, rx := channel.Bounded[int](1)
		var finished []interface{ Drop() }
		for i := range 100 {
			send, recv := tx.Send(i), rx.Recv()
			for _, f := range finished {
				f.Drop()
			}
			require.NoError(t, future.Await(co, send).Err)
			require.Equal(t, future.Ok(i), future.Await(co, recv))
			finished = append(finished, send, recv)
		}
	})
}
