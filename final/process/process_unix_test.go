//go:build unix

package process_test

import (
	"fmt"
	"os"
	"os/signal"
	"syscall"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/sys/unix"

	"github.com/edo/edo/final/future"
	"github.com/edo/edo/final/process"
)

var systemRoles = map[string]func(){
	"polite": func() {
		signals := make(chan os.Signal, 1)
		signal.Notify(signals, syscall.SIGTERM)
		fmt.Print("!")
		fmt.Print(<-signals)
	},
	"inherited": func() {
		for fd := range uintptr(256) {
			closeOnExec, err := unix.FcntlInt(fd, unix.F_GETFD, 0)
			if flags, _ := unix.FcntlInt(fd, unix.F_GETFL, 0); err == nil && closeOnExec == 0 {
				fmt.Print(fd, ":", flags&unix.O_NONBLOCK, " ")
			}
		}
	},
}

func TestSignalLetsTheChildCleanUp(t *testing.T) {
	inTask(t, func(t *testing.T, co *future.Co) {
		child := start(t, co, self(t, "polite"), process.Stdout)
		defer child.Drop()
		require.NoError(t, future.Await(co, child.Stdout.Read(make([]byte, 1))).Err)
		require.NoError(t, child.Signal(syscall.SIGTERM))
		assert.NoError(t, future.Await(co, child.Wait()))
		assert.Equal(t, "terminated", readAll(t, co, child.Stdout))
	})
}

func TestChildInheritsThreeBlockingDescriptorsAndNoMore(t *testing.T) {
	want, err := self(t, "inherited").Output()
	require.NoError(t, err)
	require.Contains(t, string(want), "0:0 1:0 2:0 ")
	inTask(t, func(t *testing.T, co *future.Co) {
		defer start(t, co, self(t, "idle"), process.Stdin, process.Stdout, process.Stderr).Drop()
		child := start(t, co, self(t, "inherited"), process.Stdin, process.Stdout, process.Stderr)
		defer child.Drop()
		assert.Equal(t, string(want), readAll(t, co, child.Stdout))
	})
}

func TestRunningOutOfDescriptorsAtEachStepLeavesNothing(t *testing.T) {
	var usual unix.Rlimit
	require.NoError(t, unix.Getrlimit(unix.RLIMIT_NOFILE, &usual))
	inTask(t, func(t *testing.T, co *future.Co) {
		require.NoError(t, future.Await(co, process.Run(self(t, "cat")))) // package os looks for pidfd only once
		for low := (unix.Rlimit{Cur: 3, Max: usual.Max}); ; low.Cur++ {
			cmd := self(t, "idle")
			require.NoError(t, unix.Setrlimit(unix.RLIMIT_NOFILE, &low))
			child, err := future.Try(co, process.Start(cmd, process.Stdin, process.Stdout, process.Stderr))
			require.NoError(t, unix.Setrlimit(unix.RLIMIT_NOFILE, &usual))
			if err == nil {
				child.Drop()
				return
			}
			require.ErrorIs(t, err, syscall.EMFILE)
			require.True(t, cmd.Process == nil || gone(cmd))
		}
	})
}
