package scratch_test

import (
	"strconv"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/require"

	future "github.com/edo/edo/chapters/01-future"
	"github.com/edo/edo/internal/kit/harness"
	"github.com/edo/edo/projects/scratch"
)

func TestScratch_01_ImportsNoChapterButTheFirst(t *testing.T) {
	harness.Run(t, func(t *testing.T) {
		module := strings.TrimSuffix(projectPath, "projects/scratch")
		for name, file := range sources(t) {
			for _, spec := range file.Imports {
				path, _ := strconv.Unquote(spec.Path.Value)
				inside, ours := strings.CutPrefix(path+"/", module)
				for _, allowed := range []string{"chapters/01-future/", "internal/kit/", "projects/scratch/"} {
					ours = ours && !strings.HasPrefix(inside, allowed)
				}
				if ours || path == "net" {
					t.Fatalf("%s imports %s. That is good code, but this time all of the runtime is yours to write.\n"+
						"Use chapter 1, internal/kit, x/sys, and the standard library without package net.", name, path)
				}
			}
		}
	})
}

func TestScratch_01_ASpawnedTaskRunsOnAWorker(t *testing.T) {
	harness.Run(t, func(*testing.T) {
		rt := scratch.New(1)
		returned, done := make(chan struct{}), make(chan struct{})
		harness.IfStuck("Spawn must return without polling the task, and without waiting for it")
		rt.Spawn(nil, once(func(cx *future.Context) {
			<-returned
			rt.Spawn(cx, once(func(*future.Context) { close(done) }))
		}))
		close(returned)
		await(done, "one task was spawned from outside, to spawn a second from inside. The second was never polled")
	})
}

func TestScratch_01_ATaskIsNotAGoroutine(t *testing.T) {
	harness.Run(t, func(t *testing.T) {
		limitGoroutines(t, 2, "A goroutine for each task works, but then Go's scheduler does the job that you came to learn. Let the workers poll every task.", func() {
			rt := scratch.New(2)
			for range 50 {
				inTask(rt, func(*future.Context) {})
			}
		})
	})
}

func TestScratch_01_AWakeFromAnyGoroutineBringsAPoll(t *testing.T) {
	harness.Run(t, func(*testing.T) {
		rt := scratch.New(2)
		wakers := make(chan future.Waker, 100)
		rt.Spawn(nil, task(func(cx *future.Context) poll {
			wakers <- cx.Waker()
			return pending()
		}))
		waker := await(wakers, "a spawned task was never polled")
		pause()
		waker.Wake()
		await(wakers, "a task was woken from a goroutine outside the runtime, and was never polled again")
		inTask(rt, func(cx *future.Context) { cx.Wake(waker) })
		await(wakers, "a task was woken by another task, with cx.Wake, and was never polled again")
	})
}

func TestScratch_01_WakesDuringAPollBringOneMore(t *testing.T) {
	harness.Run(t, func(t *testing.T) {
		rt := scratch.New(1)
		var polls atomic.Int32
		wakers, resume := make(chan future.Waker, 100), make(chan struct{})
		rt.Spawn(nil, task(func(cx *future.Context) poll {
			polls.Add(1)
			wakers <- cx.Waker()
			<-resume
			return pending()
		}))
		waker := await(wakers, "a spawned task was never polled")
		harness.IfStuck("Wake waits for the task's poll to end, and it must not")
		for range 10 {
			waker.Wake()
		}
		close(resume)
		await(wakers, "a task was woken during its poll, and was never polled again")
		flush(rt)
		require.EqualValues(t, 2, polls.Load(), "ten wakes during one poll must bring exactly one more poll")
	})
}

func TestScratch_01_WakesOfAWaitingTaskBringOnePoll(t *testing.T) {
	harness.Run(t, func(t *testing.T) {
		rt := scratch.New(1)
		var polls atomic.Int32
		wakers := make(chan future.Waker, 100)
		rt.Spawn(nil, task(func(cx *future.Context) poll {
			polls.Add(1)
			wakers <- cx.Waker()
			return pending()
		}))
		waker := await(wakers, "a spawned task was never polled")
		flush(rt)
		require.EqualValues(t, 1, polls.Load(), "a Pending task must not be polled again without a wake")
		inTask(rt, func(cx *future.Context) { // the only worker is here, so no poll can begin
			for range 5 {
				waker.Wake()
				cx.Wake(waker)
			}
		})
		await(wakers, "a task was woken, and was never polled again")
		flush(rt)
		require.EqualValues(t, 2, polls.Load(), "ten wakes before a poll begins must bring exactly one poll")
	})
}

func TestScratch_01_NoPollAfterReady(t *testing.T) {
	harness.Run(t, func(t *testing.T) {
		rt := scratch.New(1)
		var polls atomic.Int32
		wakers := make(chan future.Waker, 100)
		rt.Spawn(nil, once(func(cx *future.Context) {
			if polls.Add(1) == 1 {
				cx.Waker().Wake()
				wakers <- cx.Waker()
			}
		}))
		waker := await(wakers, "a task that wakes itself was never polled, or its Wake never returned")
		flush(rt)
		require.EqualValues(t, 1, polls.Load(), "a task woke itself in its last poll, and was polled after Ready")
		waker.Wake()
		flush(rt)
		require.EqualValues(t, 1, polls.Load(), "a finished task was woken, and was polled after Ready")
	})
}
