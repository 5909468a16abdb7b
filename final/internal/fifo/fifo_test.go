package fifo

import (
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/require"
)

// Bursts in both directions make the ring wrap, grow and shrink.
func TestAQueueBehavesAsASliceDoes(t *testing.T) {
	var (
		q      Queue[int]
		model  []int
		next   int
		random = rand.New(rand.NewPCG(1, 2))
	)
	for range 40 {
		for range random.IntN(8 * keptSlots) {
			next++
			q.Push(next)
			model = append(model, next)
		}
		popped := make([]int, random.IntN(len(model)+1))
		for i := range popped {
			popped[i] = q.Pop()
		}
		require.Equal(t, model[:len(popped)], popped)
		model = model[len(popped):]
		require.Equal(t, len(model), q.Len())
		require.LessOrEqual(t, len(q.slots), max(keptSlots, 4*len(model)+3))
	}
	require.Equal(t, model, q.Drain())
	require.Zero(t, q.Pop())
	require.Zero(t, q.Len())
}
