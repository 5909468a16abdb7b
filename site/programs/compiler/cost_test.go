//go:build edo && !race

// The race detector changes what is allocated. The compiler's own tests run these.

package main

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/edo/edo/final"
)

func TestSleepersFitIn200BytesEach(t *testing.T) { testSleepers(t, 50_000) }

func testSleepers(t *testing.T, tasks int) {
	bytes, goroutines, err := weighSleepers(tasks)
	require.NoError(t, err)
	t.Logf("%d bytes a task", bytes)
	assert.LessOrEqual(t, bytes, 200)
	assert.Greater(t, bytes, 100, "the tasks were not all there to weigh")
	assert.Less(t, goroutines, 5)
}

func TestAwaitsAllocateNothing(t *testing.T) {
	rt, err := final.New(final.Config{Workers: 1})
	require.NoError(t, err)
	defer rt.Close()
	allocations := func(rounds int) float64 {
		return testing.AllocsPerRun(1, func() {
			total, err := final.BlockOn(rt, everyLeaf(rounds))
			require.NoError(t, err)
			require.Equal(t, rounds, total)
		})
	}
	assert.InDelta(t, allocations(1), allocations(2000), 100)
}
