//go:build !race && !edo

// The race detector changes what is allocated, and a compiled program has no batches.

package channel_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/edo/edo/final/channel"
	"github.com/edo/edo/final/future"
	"github.com/edo/edo/final/internal/runtimetest"
)

func TestAwaitedFuturesShareAllocations(t *testing.T) {
	const turns = 160
	tx, rx := channel.Bounded[int](1)
	b := channel.NewBroadcast[int](1)
	sub := b.Subscribe()
	runtimetest.Run(t, runtimetest.Paused(t), func(co *future.Co) {
		allocs := testing.AllocsPerRun(5, func() {
			for range turns {
				must(future.Try(co, tx.Send(1000)))
				must(b.Send(co, must(future.Try(co, rx.Recv()))))
				must(future.Try(co, sub.Recv()))
			}
		})
		assert.LessOrEqual(t, int(allocs), 3*turns/16)
	})
}
