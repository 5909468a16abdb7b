package scheduler

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/edo/edo/final/internal/task"
)

// A call is a task.Body that is ready after one poll.
type call func(cx *task.Context)

func (c call) Poll(cx *task.Context) bool { c(cx); return true }
func (call) Drop(*task.Context)           {}
func (call) Discard()                     {}

// byHand returns a worker for the test to drive. The other one is asleep.
func byHand(t *testing.T) *worker {
	s, err := assemble(Options{Workers: 2, LIFOSlot: true, Budget: 128, GlobalQueueInterval: 31, EventInterval: 61})
	require.NoError(t, err)
	s.sleepers.Sleep(1, false)
	return s.workers[0]
}

func TestChainWakesASecondWorkerOnlyIfThereIsWorkForIt(t *testing.T) {
	w := byHand(t)
	polls, children := 0, 1
	var link call
	link = func(cx *task.Context) {
		polls++
		for range children {
			w.shared.Spawn(new(task.Task), link, cx)
		}
	}
	w.useLIFO = true
	w.shared.Spawn(new(task.Task), link, w.cx)
	for range 10 {
		w.run(w.next())
	}
	assert.Equal(t, 10*(1+maxLIFOPolls), polls)
	assert.True(t, w.shared.sleepers.NeedsSearcher(), "it sleeps through a chain of one task at a time")

	children = 2
	w.run(w.next())
	assert.False(t, w.shared.sleepers.NeedsSearcher(), "it has been woken")
}
