package lock_test

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/edo/edo/final/future"
	"github.com/edo/edo/final/futuretest"
	"github.com/edo/edo/final/lock"
	"github.com/edo/edo/internal/author/property"
)

// A pending is a future that has been polled, with what the model knows of it.
type pending[T any] struct {
	task   *futuretest.Task[T]
	n      int
	chosen bool // it is owed a wake, and its next poll is ready
	round  bool // Notify only: a NotifyAll has reached it
}

func draw[T any](t *rapid.T, from []T) int {
	if len(from) == 0 {
		t.Skip()
	}
	return rapid.IntRange(0, len(from)-1).Draw(t, "which")
}

func TestASemaphoreMatchesItsModel(t *testing.T) {
	property.Check(t, func(t *rapid.T) {
		type holding struct {
			permit lock.Permit
			n      int // 0 once released
		}
		type acquire = pending[future.Result[lock.Permit]]
		var (
			size   = rapid.IntRange(0, 5).Draw(t, "size")
			sem    = lock.NewSemaphore(size)
			free   = size
			closed bool
			queue  []*acquire
			holds  []holding
		)
		// grant serves the queue in order, and reports whether anyone is left waiting.
		grant := func() (blocked bool) {
			for _, w := range queue {
				if !w.chosen {
					if closed || w.n > free {
						return true
					}
					free -= w.n
					w.chosen = true
				}
			}
			return false
		}
		leave := func(i int) {
			if queue[i].chosen {
				free += queue[i].n
			}
			queue = slices.Delete(queue, i, i+1)
		}
		poll := func(i int) {
			w := queue[i]
			result, ready := w.task.Poll()
			require.Equal(t, w.chosen || closed, ready)
			if closed {
				require.ErrorIs(t, result.Err, lock.ErrClosed)
				leave(i)
			} else if ready {
				require.NoError(t, result.Err)
				holds = append(holds, holding{result.Value, w.n})
				queue = slices.Delete(queue, i, i+1)
			}
		}
		t.Repeat(map[string]func(*rapid.T){
			"acquire": func(t *rapid.T) {
				n := rapid.IntRange(0, size).Draw(t, "n")
				queue = append(queue, &acquire{task: futuretest.New(sem.Acquire(n)), n: n})
				grant()
				poll(len(queue) - 1)
			},
			"try": func(t *rapid.T) {
				n := rapid.IntRange(0, size).Draw(t, "n")
				permit, ok := sem.TryAcquire(n)
				require.Equal(t, !closed && !grant() && n <= free, ok)
				if ok {
					free -= n
					holds = append(holds, holding{permit, n})
				}
			},
			"poll": func(t *rapid.T) { poll(draw(t, queue)) },
			"drop": func(t *rapid.T) {
				i := draw(t, queue)
				queue[i].task.Drop()
				leave(i)
			},
			"release, perhaps again": func(t *rapid.T) {
				h := &holds[draw(t, holds)]
				h.permit.Release(nil)
				free, h.n = free+h.n, 0
			},
			"close": func(t *rapid.T) {
				if property.Rarely(t) {
					sem.Close()
					closed = true
				}
			},
			"": func(t *rapid.T) {
				grant()
				require.Equal(t, free, sem.Available())
				for _, w := range queue {
					require.Equal(t, w.chosen || closed, w.task.Woken())
				}
			},
		})
	})
}

func TestNotifyMatchesItsModel(t *testing.T) {
	property.Check(t, func(t *rapid.T) {
		type notified = pending[struct{}]
		var (
			n            lock.Notify
			stored       bool
			fresh, queue []*notified // not yet polled; polled, oldest first
		)
		notifyOne := func() {
			if i := slices.IndexFunc(queue, func(w *notified) bool { return !w.chosen && !w.round }); i >= 0 {
				queue[i].chosen = true
			} else {
				stored = true
			}
		}
		poll := func(i int) {
			w := queue[i]
			if !w.chosen && !w.round && stored {
				w.chosen, stored = true, false
			}
			_, ready := w.task.Poll()
			require.Equal(t, w.chosen || w.round, ready)
			if ready {
				queue = slices.Delete(queue, i, i+1)
			}
		}
		t.Repeat(map[string]func(*rapid.T){
			"make": func(*rapid.T) { fresh = append(fresh, &notified{task: futuretest.New(n.Notified())}) },
			"first poll": func(t *rapid.T) {
				i := draw(t, fresh)
				queue = append(queue, fresh[i])
				fresh = slices.Delete(fresh, i, i+1)
				poll(len(queue) - 1)
			},
			"poll": func(t *rapid.T) { poll(draw(t, queue)) },
			"drop": func(t *rapid.T) {
				i := draw(t, queue)
				w := queue[i]
				w.task.Drop()
				if queue = slices.Delete(queue, i, i+1); w.chosen {
					notifyOne()
				}
			},
			"one": func(*rapid.T) {
				n.NotifyOne(nil)
				notifyOne()
			},
			"all": func(t *rapid.T) {
				if property.Rarely(t) {
					n.NotifyAll(nil)
					for _, w := range slices.Concat(fresh, queue) {
						w.round = true
					}
				}
			},
			"": func(t *rapid.T) {
				for _, w := range queue {
					require.Equal(t, w.chosen || w.round, w.task.Woken())
				}
			},
		})
	})
}
