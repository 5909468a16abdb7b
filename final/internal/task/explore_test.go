//go:build explore

package task

import (
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/edo/edo/final/internal/wake"
	"github.com/edo/edo/internal/kit/explore"
)

// eager is the worst scheduler there could be: every enqueue gets a worker at once.
type eager struct{ s *explore.Scenario }

func (e eager) Schedule(t *Task, _ *wake.Context) {
	e.s.Go("worker", func() {
		for t.Run(new(Context)) {
		}
	})
}

// A countdown is a body that is ready once it has seen a given number of events.
type countdown struct {
	s               *explore.Scenario
	awaited         atomic.Int32
	busy, finished  bool
	drops, discards int
}

func (c *countdown) Poll(*Context) bool {
	if c.busy || c.finished || c.drops > 0 {
		c.s.Failf("the body is polled twice at once, or after its end")
	}
	c.busy = true
	c.finished = c.awaited.Load() == 0
	c.busy = false
	return c.finished
}

func (c *countdown) Drop(*Context) {
	if c.busy || c.finished {
		c.s.Failf("the body is dropped during a poll, or after it finished")
	}
	c.drops++
}

func (c *countdown) Discard() { c.discards++ }

func newList(s *explore.Scenario) *List {
	return NewList(eager{s}, NewPanics(func(p *Panic) { s.Failf("%v", p) }))
}

// spawn starts a task that waits for the given number of calls of event.
func spawn(s *explore.Scenario, events int32) (t *Task, body *countdown, event func()) {
	t, body = new(Task), &countdown{s: s}
	body.awaited.Store(events)
	newList(s).Spawn(t, body, nil)
	return t, body, func() {
		body.awaited.Add(-1)
		t.Wake(nil)
	}
}

func TestExploreWakes(t *testing.T) {
	explore.Check(t, explore.Options{Preemptions: 3}, func(s *explore.Scenario) {
		task, _, event := spawn(s, 2)
		s.Go("waker 1", event)
		s.Go("waker 2", event)
		s.Wait()
		assert.True(s, task.Done(), "a wake was lost")
	})
}

func TestExploreAbort(t *testing.T) {
	explore.Check(t, explore.Options{Preemptions: 3}, func(s *explore.Scenario) {
		task, body, event := spawn(s, 2)
		s.Go("waker", event)
		s.Go("aborter", task.Abort)
		s.Wait()
		assert.True(s, task.Done(), "the abort was lost")
		assert.Equal(s, 1, body.drops)
	})
}

func TestExploreDetach(t *testing.T) {
	explore.Check(t, explore.Options{Preemptions: 3}, func(s *explore.Scenario) {
		task, body, _ := spawn(s, 0)
		s.Go("aborter", task.Abort)
		s.Go("handle", func() { task.Detach(); task.Detach() })
		s.Wait()
		assert.Equal(s, 1, body.drops+body.discards, "either the future or its result is dropped, once")
	})
}

func TestExploreJoin(t *testing.T) {
	explore.Check(t, explore.Options{Preemptions: 3}, func(s *explore.Scenario) {
		task, _, _ := spawn(s, 0)
		task.Join(wake.NewRelay(func(*wake.Context) {})) // the handle has since moved to another task
		woken := false
		done := task.Join(wake.NewRelay(func(*wake.Context) { woken = task.Done() }))
		s.Wait()
		assert.True(s, done || woken, "the joiner never learns that the task is done")
	})
}

func TestExploreSpawnDuringShutdown(t *testing.T) {
	explore.Check(t, explore.Options{Preemptions: 3}, func(s *explore.Scenario) {
		list, task, body := newList(s), new(Task), &countdown{s: s}
		body.awaited.Store(1)
		s.OnDeadlock("shutdown waits for a task that nobody will end")
		s.Go("spawner", func() { list.Spawn(task, body, nil) })
		for _, live := range list.Close() {
			live.Abort()
		}
		list.Wait()
		s.Wait()
		assert.Equal(s, 1, body.drops, "the task outlived the shutdown")
	})
}

func TestExploreLastTaskEndsDuringShutdown(t *testing.T) {
	explore.Check(t, explore.Options{Preemptions: 3}, func(s *explore.Scenario) {
		task, _, _ := spawn(s, 0)
		s.OnDeadlock("shutdown waits for a task that has ended")
		assert.Empty(s, task.list.Close(), "a task that never waits is never listed")
		task.list.Wait()
		assert.True(s, task.Done(), "shutdown did not wait")
	})
}
