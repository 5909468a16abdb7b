//go:build !race

// The race detector changes what is allocated.

package channel_test

import (
	"runtime"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/edo/edo/final/channel"
	"github.com/edo/edo/final/internal/wait/waittest"
)

// Each future is kept in place, as a compiled task keeps it, and has to wait.
func TestWaitingAllocatesNothing(t *testing.T) {
	var (
		cx           = waittest.Context(func() {})
		tx, rx       = full()
		idleTx, idle = channel.Unbounded[int]()
		b, w         = channel.NewBroadcast[int](4), channel.NewWatch(0)
		sub, watcher = b.Subscribe(), w.Subscribe()

		send    channel.Send[int]
		reserve channel.Reserve[int]
		recv    channel.Recv[int]
		listen  channel.BroadcastRecv[int]
		changed channel.Changed[int]
	)
	makeRoom := func() { must(rx.TryRecv(cx)) }
	for name, step := range map[string]func(){
		"Send": func() {
			send = *tx.Send(1000)
			waittest.WaitFor(cx, &send, makeRoom)
		},
		"Reserve": func() {
			reserve = *tx.Reserve()
			waittest.WaitFor(cx, &reserve, makeRoom).Value.Send(cx, 1000)
		},
		"Recv": func() {
			recv = *idle.Recv()
			waittest.WaitFor(cx, &recv, func() { _ = idleTx.TrySend(cx, 1000) })
		},
		"Broadcast": func() {
			listen = *sub.Recv()
			waittest.WaitFor(cx, &listen, func() { must(b.Send(cx, 1000)) })
		},
		"Watch": func() {
			changed = *watcher.Changed()
			waittest.WaitFor(cx, &changed, func() { _ = w.Set(cx, 1000) })
		},
	} {
		assert.Zero(t, testing.AllocsPerRun(20, step), name)
	}
	assert.EqualValues(t, 1, testing.AllocsPerRun(20, func() {
		reply, answer := channel.Oneshot[int]()
		waittest.WaitFor(cx, answer, func() { _ = reply.Send(cx, 1000) })
	}), "a Oneshot, from start to finish")
}

func TestADrainedQueueGivesBackItsMemory(t *testing.T) {
	live := func() int {
		var stats runtime.MemStats
		runtime.GC()
		runtime.ReadMemStats(&stats)
		return int(stats.HeapAlloc)
	}
	tx, rx := channel.Unbounded[[64]byte]()
	before := live()
	for range 100_000 {
		_ = tx.TrySend(nil, [64]byte{})
	}
	for rx.Len() > 0 {
		must(rx.TryRecv(nil))
	}
	assert.Less(t, live()-before, 1<<20)
	runtime.KeepAlive(rx)
}
