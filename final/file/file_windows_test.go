package file_test

import (
	"fmt"
	"os"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/sys/windows"

	"github.com/edo/edo/final/file"
	"github.com/edo/edo/final/future"
	"github.com/edo/edo/final/internal/runtimetest/processtest"
)

// namedPipe makes a pipe that one client may open.
func namedPipe(t *testing.T) (name string, server windows.Handle) {
	name = fmt.Sprint(`\\.\pipe\edo-test-`, os.Getpid(), t.Name())
	server, err := windows.CreateNamedPipe(windows.StringToUTF16Ptr(name), windows.PIPE_ACCESS_OUTBOUND, 0, 1, 64, 0, 0, nil)
	require.NoError(t, err)
	return name, server
}

func TestNamedPipeIsOpenedOnlyOnce(t *testing.T) {
	inTask(t, func(t *testing.T, co *future.Co, _ string) {
		name, server := namedPipe(t)
		f := must(t, co, file.Open(name))
		defer f.Drop()
		w := os.NewFile(uintptr(server), name)
		enter(t, w, "through")
		w.Close()
		assert.Equal(t, "through", readAll(t, co, f))
	})
}

func TestCloseDoesNotWaitForTheOtherEndOfANamedPipe(t *testing.T) {
	thenClose(t, func(t *testing.T, co *future.Co) func() {
		name, server := namedPipe(t)
		giveUp(t, co, file.ReadFile(name))
		return func() { assert.NoError(t, windows.CloseHandle(server)) }
	})
}

func TestNeitherCloseNorDropWaitsForAnIdleConsole(t *testing.T) {
	for role, lines := range map[string][]string{"give up": {"closed"}, "drop": {"true", "closed"}} {
		cmd := processtest.Self(t, role, "CONIN$")
		cmd.SysProcAttr = &windows.SysProcAttr{CreationFlags: windows.CREATE_NO_WINDOW} // a console of its own
		stdin, _ := osPipe(t)
		expect := converse(t, cmd, stdin)
		for _, line := range lines {
			expect(line)
		}
	}
}

// A child whose argument is CONIN$ reads its console.
func init() {
	if name := os.Args[len(os.Args)-1]; name == "CONIN$" {
		os.Stdin, _ = os.OpenFile(name, os.O_RDWR, 0)
	}
}
