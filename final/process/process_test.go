package process_test

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"os/exec"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/edo/edo/final"
	"github.com/edo/edo/final/future"
	"github.com/edo/edo/final/futuretest"
	"github.com/edo/edo/final/internal/runtimetest"
	"github.com/edo/edo/final/internal/runtimetest/processtest"
	"github.com/edo/edo/final/pipe"
	"github.com/edo/edo/final/process"
	"github.com/edo/edo/final/timer"
)

var (
	self     = processtest.Self
	gone     = processtest.Gone
	overflow = strings.Repeat("0123456789", 30_000) // more than a pipe holds
)

func TestMain(m *testing.M) {
	roles := map[string]func(){
		"cat":  func() { _, _ = io.Copy(os.Stdout, os.Stdin) },
		"idle": func() { time.Sleep(time.Hour) },
		"fail": func() {
			for range 2 {
				fmt.Fprint(os.Stderr, overflow)
				fmt.Print(overflow)
			}
			fmt.Fprint(os.Stderr, "the cause")
			os.Exit(3)
		},
		"leave a cat": func() {
			cat := exec.Command(os.Args[0])
			cat.Env, cat.Stdin, cat.Stdout = processtest.Environ("cat"), os.Stdin, os.Stdout
			fmt.Print(cat.Start())
		},
	}
	maps.Copy(roles, systemRoles)
	processtest.Main(m, roles)
}

// inTask runs body on each flavour, with one worker and one blocking thread. It checks that
// body gives back every descriptor without the help of the runtime's Close.
func inTask(t *testing.T, body func(t *testing.T, co *future.Co)) {
	runtimetest.EachWith(t, final.Config{Workers: 1, MaxBlockingThreads: 1}, func(t *testing.T, rt *final.Runtime) {
		before := processtest.Descriptors(t)
		runtimetest.Run(t, rt, func(co *future.Co) { body(t, co) })
		eventually(t, func() bool { return processtest.Descriptors(t) <= before }, "a descriptor is still open")
	})
}

func eventually(t *testing.T, done func() bool, why string) {
	t.Helper()
	require.Eventually(t, done, runtimetest.Patience, time.Millisecond, why)
}

func start(t *testing.T, co *future.Co, cmd *exec.Cmd, piped ...process.Stream) *process.Child {
	t.Helper()
	child, err := future.Try(co, process.Start(cmd, piped...))
	require.NoError(t, err)
	return child
}

func readAll(t *testing.T, co *future.Co, r *pipe.Reader) string {
	var text strings.Builder
	for buf := make([]byte, 1<<12); ; {
		n, err := future.Try(co, r.Read(buf))
		if err != nil {
			require.Equal(t, io.EOF, err)
			return text.String()
		}
		text.Write(buf[:n])
	}
}

// afterJobs waits until the pool's one thread has done all the jobs that it has now.
func afterJobs(co *future.Co) { future.Await(co, final.SpawnBlocking(co, func() int { return 0 })) }

// lend polls f once, and leaves it alive.
func lend[T any](co *future.Co, f future.Future[T]) (ready bool) {
	return future.Await(co, future.Func[bool](func(cx *future.Context) future.Poll[bool] {
		_, ready := f.Poll(cx).Get()
		return future.Ready(ready)
	}))
}

// holdPool keeps the pool's one thread busy until release is called.
func holdPool(co *future.Co) (release func()) {
	released := make(chan struct{})
	final.SpawnBlocking(co, func() struct{} { return <-released }).Drop()
	return func() { close(released) }
}

func TestPipesCarryMoreThanTheyHoldAndOutliveTheWait(t *testing.T) {
	inTask(t, func(t *testing.T, co *future.Co) {
		child := start(t, co, self(t, "cat"), process.Stdin, process.Stdout, process.Stderr)
		defer child.Drop()
		final.Spawn(co, future.Map(child.Stdin.Write([]byte(overflow)), func(future.Result[int]) error { return child.Stdin.Close() }))
		assert.True(t, overflow == readAll(t, co, child.Stdout))
		require.NoError(t, future.Await(co, child.Wait()))
		assert.Empty(t, readAll(t, co, child.Stderr))
	})
}

func TestOutputDrainsBothPipesAndKeepsTheEndOfStderr(t *testing.T) {
	inTask(t, func(t *testing.T, co *future.Co) {
		out, err := future.Try(co, process.Output(self(t, "fail")))
		assert.True(t, overflow+overflow == string(out))
		var exit *exec.ExitError
		require.ErrorAs(t, err, &exit)
		assert.Equal(t, 3, exit.ExitCode())
		assert.Len(t, exit.Stderr, 64<<10)
		assert.True(t, strings.HasSuffix(overflow+"the cause", string(exit.Stderr)))
	})
}

func TestOrdinaryReadersAndWritersWork(t *testing.T) {
	inTask(t, func(t *testing.T, co *future.Co) {
		var copied, stderr bytes.Buffer
		cat := self(t, "cat")
		cat.Stdin, cat.Stdout = strings.NewReader(overflow), &copied
		require.NoError(t, future.Await(co, process.Run(cat)))
		assert.True(t, overflow == copied.String())

		fail := self(t, "fail")
		fail.Stderr = &stderr
		assert.EqualError(t, future.Await(co, process.Output(fail)).Err, "exit status 3")
		assert.True(t, overflow+overflow+"the cause" == stderr.String())
	})
}

func TestWaitMayBeDroppedRepeatedAndShared(t *testing.T) {
	inTask(t, func(t *testing.T, co *future.Co) {
		cmd := self(t, "idle")
		child := start(t, co, cmd, process.Stdin)
		defer child.Drop()
		future.Drop(child.Wait())
		assert.ErrorIs(t, future.Await(co, timer.Within(time.Millisecond, child.Wait())), context.DeadlineExceeded)
		other := final.Spawn(co, child.Wait())
		afterJobs(co) // neither the child nor a wait holds the pool's thread
		require.False(t, gone(cmd))

		require.NoError(t, child.Kill())
		err := future.Await(co, child.Wait())
		assert.EqualError(t, err, processtest.Killed)
		assert.Same(t, err, future.Await(co, child.Wait()))
		assert.Same(t, err, future.Await(co, other).Value)
		assert.True(t, gone(cmd))
		assert.False(t, cmd.ProcessState.Success())
		assert.ErrorIs(t, child.Kill(), os.ErrProcessDone)
		assert.ErrorIs(t, future.Await(co, child.Stdin.Write([]byte("x"))).Err, syscall.EPIPE)

		again := futuretest.New(child.Wait())
		_, ready := again.PollBudget(0)
		assert.False(t, ready, "a wait is charged")
		again.Drop()
	})
}

func TestWaitIncludesCopyingAndMayBeDroppedDuringIt(t *testing.T) {
	inTask(t, func(t *testing.T, co *future.Co) {
		cmd := self(t, "cat")
		slow, feed := io.Pipe()
		cmd.Stdin = slow
		child := start(t, co, cmd)
		require.NoError(t, child.Kill())
		for reaped := false; !reaped; {
			reaped = gone(cmd)
			require.ErrorIs(t, future.Await(co, timer.Within(time.Millisecond, child.Wait())), context.DeadlineExceeded)
		}
		afterJobs(co)
		feed.Close()
		assert.EqualError(t, future.Await(co, child.Wait()), processtest.Killed)
	})
}

func TestDropAtEachStageLeavesNoProcess(t *testing.T) {
	t.Run("Start", func(t *testing.T) {
		dropAtEachStage(t, func(cmd *exec.Cmd) future.Future[future.Result[*process.Child]] {
			return process.Start(cmd, process.Stdin, process.Stdout, process.Stderr)
		})
	})
	t.Run("Run", func(t *testing.T) { dropAtEachStage(t, process.Run) })
	t.Run("Output", func(t *testing.T) { dropAtEachStage(t, process.Output) })
}

func dropAtEachStage[T any](t *testing.T, run func(*exec.Cmd) future.Future[T]) {
	inTask(t, func(t *testing.T, co *future.Co) {
		for stage := range 4 { // not polled, queued, started, and polled again
			cmd := self(t, "idle")
			f, release := run(cmd), holdPool(co)
			if stage >= 1 {
				require.False(t, lend(co, f))
			}
			if stage <= 1 {
				future.Drop(f)
			}
			release()
			afterJobs(co)
			if stage <= 1 {
				assert.Nil(t, cmd.Process)
				continue
			}
			require.False(t, gone(cmd))
			if stage == 3 {
				future.Await(co, future.Select(future.Borrow(f), timer.Sleep(time.Millisecond))).Drop()
			}
			future.Drop(f)
			future.Drop(f)
			eventually(t, func() bool { return gone(cmd) }, "it is reaped even while the runtime does nothing")
		}
	})
}

func TestCloseKillsAndReapsEveryChild(t *testing.T) {
	runtimetest.Each(t, func(t *testing.T, rt *final.Runtime) {
		forgotten, owned, ended, copying := self(t, "idle"), self(t, "idle"), self(t, "cat"), self(t, "cat")
		neverEnds, feed := io.Pipe()
		defer feed.Close()
		copying.Stdin = neverEnds
		var survivor *process.Child
		runtimetest.Run(t, rt, func(co *future.Co) {
			survivor = start(t, co, forgotten, process.Stdout)
			final.Spawn(co, future.OnDrop(runtimetest.Never(), start(t, co, owned).Drop))
			readAll(t, co, start(t, co, ended, process.Stdout).Stdout)
			final.Spawn(co, start(t, co, copying).Wait())
		})
		require.NoError(t, rt.Close())
		for i, cmd := range []*exec.Cmd{forgotten, owned, ended, copying} {
			assert.True(t, gone(cmd), i)
		}
		runtimetest.Run(t, runtimetest.New(t, final.Config{}), func(co *future.Co) {
			assert.EqualError(t, future.Await(co, survivor.Wait()), processtest.Killed)
			assert.ErrorIs(t, future.Await(co, survivor.Stdout.Read(make([]byte, 1))).Err, fs.ErrClosed)
		})
	})
}

func TestCloseDuringStartsLeavesNoProcess(t *testing.T) {
	before := processtest.Descriptors(t)
	rt := runtimetest.New(t, final.Config{MaxBlockingThreads: 4})
	cmds := make([]*exec.Cmd, 16)
	runtimetest.Run(t, rt, func(co *future.Co) {
		var starts final.JoinSet[future.Result[*process.Child]]
		for i := range cmds {
			cmds[i] = self(t, "idle")
			starts.Spawn(co, process.Start(cmds[i], process.Stdin))
		}
		require.NoError(t, future.Await(co, starts.Next()).Value.Err)
	})
	require.NoError(t, rt.Close())
	for _, cmd := range cmds {
		assert.True(t, cmd.Process == nil || gone(cmd))
	}
	eventually(t, func() bool { return processtest.Descriptors(t) <= before }, "a descriptor is still open")
}

func TestContextAndWaitDelayOfTheCmdAreKept(t *testing.T) {
	inTask(t, func(t *testing.T, co *future.Co) {
		ctx, cancel := context.WithCancel(t.Context())
		idle := exec.CommandContext(ctx, os.Args[0])
		idle.Env = processtest.Environ("idle")
		child := start(t, co, idle)
		cancel()
		assert.EqualError(t, future.Await(co, child.Wait()), processtest.Killed)

		r, w, err := os.Pipe()
		require.NoError(t, err)
		defer r.Close()
		defer w.Close() // ends the cat
		cmd := self(t, "leave a cat")
		cmd.Stdin, cmd.WaitDelay = r, time.Millisecond
		out, err := future.Try(co, process.Output(cmd))
		assert.ErrorIs(t, err, exec.ErrWaitDelay)
		assert.Equal(t, "<nil>", string(out))
	})
}

func TestFailureToStartNamesTheCause(t *testing.T) {
	inTask(t, func(t *testing.T, co *future.Co) {
		assert.ErrorIs(t, future.Await(co, process.Run(exec.Command("no-such-program"))), exec.ErrNotFound)
		assert.ErrorIs(t, future.Await(co, process.Output(&exec.Cmd{Path: "/no/such/program.exe"})).Err, fs.ErrNotExist)
		assert.EqualError(t, future.Await(co, process.Start(self(t, "idle"), process.Stdin, 7)).Err, "process: there is no stream 7")

		taken := self(t, "idle")
		taken.Stdout = io.Discard
		assert.EqualError(t, future.Await(co, process.Output(taken)).Err, "process: Stdout is already set")

		twice := self(t, "cat")
		require.NoError(t, future.Await(co, process.Run(twice)))
		assert.EqualError(t, future.Await(co, process.Run(twice)), "exec: already started")
	})
	runtimetest.Run(t, runtimetest.New(t, final.Config{DisableIO: true}), func(co *future.Co) {
		cmd := self(t, "idle")
		assert.ErrorContains(t, future.Await(co, process.Run(cmd)), "DisableIO")
		assert.Nil(t, cmd.Process)
	})
}

func TestPausedClockNeitherWaitsForAChildNorGivesUpOnIt(t *testing.T) {
	runtimetest.Run(t, runtimetest.Paused(t), func(co *future.Co) {
		assert.ErrorIs(t, future.Await(co, timer.Within(time.Hour, process.Run(self(t, "idle")))), context.DeadlineExceeded)
		assert.NoError(t, future.Await(co, process.Run(self(t, "cat"))))
	})
}
