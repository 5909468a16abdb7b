package pin

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/edo/edo/final/internal/coroutine"
	"github.com/edo/edo/final/internal/queue"
	"github.com/edo/edo/final/internal/task"
)

func TestShutdownDoesQueuedChoresButNotLateOnes(t *testing.T) {
	set, ring := NewSet(nil, task.NewPanics(func(p *task.Panic) { t.Error(p) }), nil), queue.NewRing[task.Task](2)
	w := set.Add(&task.Context{Spares: new(coroutine.Spares)}, func() {})
	var done []string
	w.Do(func() { done = append(done, "queued") })
	set.chores.Close()
	w.Do(func() { done = append(done, "late") })
	assert.Empty(t, done, "a chore is for the worker's thread")

	w.Next(ring).Run(w.cx)
	assert.Equal(t, []string{"queued"}, done)
	assert.Nil(t, w.Next(ring))
	set.Close()
}
