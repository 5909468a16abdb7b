package task

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/edo/edo/final/internal/wake"
)

type unrun struct{}

func (unrun) Schedule(*Task, *wake.Context) {}

// A waiter is a body that is never ready.
type waiter struct {
	duringPoll   func()
	polls, drops int
}

func (w *waiter) Poll(*Context) bool { w.polls++; w.duringPoll(); return false }
func (w *waiter) Drop(*Context)      { w.drops++ }
func (*waiter) Discard()             {}

func TestClosingReachesATaskAtEveryStage(t *testing.T) {
	list, cx := NewList(unrun{}, nil), new(Context)
	var found []*Task
	spawn := func(duringPoll func()) (*Task, *waiter) {
		task, body := new(Task), &waiter{duringPoll: duringPoll}
		list.Spawn(task, body, nil)
		return task, body
	}
	waiting, _ := spawn(func() {})
	running, runningBody := spawn(func() { found = list.Close() })
	queued, queuedBody := spawn(func() {})

	assert.False(t, waiting.Run(cx))
	assert.True(t, running.Run(cx), "a first poll that Close overtook is queued again")
	assert.Equal(t, []*Task{waiting}, found)

	waiting.Abort()
	for _, task := range []*Task{waiting, running, queued} {
		task.Run(cx)
		assert.True(t, task.Done())
	}
	assert.Equal(t, [2]int{1, 1}, [2]int{runningBody.polls, runningBody.drops})
	assert.Equal(t, [2]int{0, 1}, [2]int{queuedBody.polls, queuedBody.drops})
	list.Wait()
}

func TestClosingAListClosesItsSiblings(t *testing.T) {
	first := NewList(unrun{}, nil)
	second := first.Sibling(unrun{})
	first.Close()

	late, body := new(Task), new(waiter)
	second.Spawn(late, body, nil)
	assert.True(t, late.Done())
	assert.Equal(t, [2]int{0, 1}, [2]int{body.polls, body.drops})
}
