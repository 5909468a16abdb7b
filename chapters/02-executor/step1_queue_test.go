package executor

import (
	"runtime"
	"testing"
	"weak"

	"github.com/stretchr/testify/require"

	"github.com/edo/edo/internal/kit/harness"
)

func TestStep2_01_FirstInFirstOut(t *testing.T) {
	harness.RunVirtual(t, func(t *testing.T) {
		var q Queue[int]
		pushed, popped := 0, 0
		for _, round := range []struct{ pushes, pops int }{{3, 2}, {4, 5}, {1, 1}, {20, 7}, {30, 43}} {
			for range round.pushes {
				pushed++
				q.Push(pushed)
				require.Equal(t, pushed-popped, q.Len(), "Push must make the queue one longer.")
			}
			for range round.pops {
				popped++
				n, ok := q.Pop()
				require.True(t, ok, "Pop says that the queue is empty, but item %d has not come out yet.", popped)
				require.Equal(t, popped, n, "Pop did not return the oldest item. Whoever has waited longest goes next, or some task may never get a turn.")
				require.Equal(t, pushed-popped, q.Len(), "Pop must make the queue one shorter.")
			}
		}
	})
}

func TestStep2_01_EmptyQueueSaysSo(t *testing.T) {
	harness.RunVirtual(t, func(t *testing.T) {
		harness.IfStuck("Pop was called on an empty queue. It must return false, without waiting or panicking.")
		var q Queue[string]
		for range 2 { // once when it is new, and once when it has been emptied
			word, ok := q.Pop()
			require.False(t, ok, "Pop found an item in an empty queue.")
			require.Zero(t, word, "Pop on an empty queue must return the zero value.")
			q.Push("edo")
			q.Pop()
		}
	})
}

func TestStep2_01_NoLimit(t *testing.T) {
	harness.RunVirtual(t, func(t *testing.T) {
		const items = 2_000_000
		var q Queue[int32]
		harness.IfStuck("Two million pushes did not finish. If Push is waiting for room, none will come: the goroutine that pushes is the only one that pops.\nIf it is busy, does each Push move all the items?")
		for n := range int32(items) {
			q.Push(n)
		}
		require.Equal(t, items, q.Len(), "The queue has lost items. Each would be a task that never runs again.")

		harness.IfStuck("Emptying a queue of two million items takes too long. Does each Pop move all the items that remain?")
		for want := range int32(items) {
			if n, _ := q.Pop(); n != want {
				t.Fatalf("In a long queue, Pop returned item %d when the oldest was %d.", n, want)
			}
			if want%32 == 0 {
				runtime.Gosched() // Go cannot interrupt a long copy, and the watchdog needs a turn
			}
		}
	})
}

func TestStep2_01_ATurnDoesNotCopyTheQueue(t *testing.T) {
	harness.Run(t, func(t *testing.T) {
		const items, turns = 10_000, 1000
		var q Queue[int64]
		for n := range int64(items) {
			q.Push(n)
		}
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		for range turns {
			n, _ := q.Pop()
			q.Push(n)
		}
		runtime.ReadMemStats(&after)
		if copies := (after.TotalAlloc - before.TotalAlloc) / (items * 8); copies > turns/10 {
			t.Fatalf("%d turns of Pop and then Push allocated enough to copy the whole queue %d times. One turn for every task would take time in proportion to the square of the queue's length.\nappend is quick only while the slice has spare capacity. Does Pop or Push throw that away?", turns, copies)
		}
	})
}

func TestStep2_01_PoppedItemsAreLetGo(t *testing.T) {
	harness.Run(t, func(t *testing.T) {
		type buffer [1024]byte
		var q Queue[*buffer]
		var pushed []weak.Pointer[buffer] // these do not keep a buffer alive
		for range 3 {
			b := new(buffer)
			pushed = append(pushed, weak.Make(b))
			q.Push(b)
		}
		for _, b := range pushed {
			q.Pop()
			runtime.GC()
			require.True(t, b.Value() == nil, "The collector cannot free a popped item: the array behind the queue still points to it. A finished task would keep all its memory.")
		}
		runtime.KeepAlive(&q)
	})
}
