package trace_test

import (
	"testing"
	"time"

	"github.com/edo/edo/final"
	"github.com/edo/edo/final/channel"
	"github.com/edo/edo/final/future"
	"github.com/edo/edo/final/internal/runtimetest"
	"github.com/edo/edo/final/timer"
	"github.com/edo/edo/final/trace"
)

// docs/tracing.md has these benchmarks' figures, and says how they were taken. The
// tasks are state machines that do no work, so the hooks' share of the cost is as
// large as it can be.

func BenchmarkOff(b *testing.B) { benchmark(b, final.Config{Workers: 1}) }

func BenchmarkOn(b *testing.B) { benchmark(b, final.Config{Workers: 1, Trace: trace.NewRecorder(0)}) }

func benchmark(b *testing.B, config final.Config) {
	run := func(name string, root func(rt *final.Runtime, n int) future.Future[struct{}]) {
		b.Run(name, func(b *testing.B) {
			rt := runtimetest.New(b, config)
			if _, err := final.BlockOn(rt, root(rt, b.N)); err != nil {
				b.Fatal(err)
			}
		})
	}
	run("yield", func(rt *final.Runtime, n int) future.Future[struct{}] {
		yielder := func(n int) future.Future[struct{}] {
			var leaf future.Yielder
			return repeat(n, func(*future.Context) future.Future[struct{}] { leaf = future.Yielder{}; return &leaf })
		}
		for range 99 {
			final.Spawn(rt, yielder(n/100))
		}
		return yielder(n / 100)
	})
	run("spawn", func(_ *final.Runtime, n int) future.Future[struct{}] {
		done := future.Func[int](func(*future.Context) future.Poll[int] { return future.Ready(1) })
		return repeat(n, func(cx *future.Context) future.Future[future.Result[int]] { return final.Spawn(cx, done) })
	})
	run("channel", func(rt *final.Runtime, n int) future.Future[struct{}] {
		tx, rx := channel.Bounded[int](1)
		send, recv := *tx.Send(0), *rx.Recv()
		final.Spawn(rt, repeat(n, func(*future.Context) future.Future[future.Result[struct{}]] { send = *tx.Send(1); return &send }))
		return repeat(n, func(*future.Context) future.Future[future.Result[int]] { recv = *rx.Recv(); return &recv })
	})
	run("timeout", func(_ *final.Runtime, n int) future.Future[struct{}] {
		var inner future.Yielder
		var limit timer.Limit[struct{}]
		return repeat(n, func(*future.Context) future.Future[future.Result[struct{}]] {
			inner, limit = future.Yielder{}, *timer.Timeout(time.Hour, &inner)
			return &limit
		})
	})
}

// repeat awaits n futures in turn.
func repeat[T any](n int, next func(*future.Context) future.Future[T]) future.Future[struct{}] {
	var current future.Future[T]
	return future.Func[struct{}](func(cx *future.Context) future.Poll[struct{}] {
		for ; n > 0; n, current = n-1, nil {
			if current == nil {
				current = next(cx)
			}
			if _, ready := current.Poll(cx).Get(); !ready {
				return future.Pending[struct{}]()
			}
		}
		return future.Ready(struct{}{})
	})
}
