package job

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"os"
	"os/exec"
	"os/signal"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

const roleEnv = "EDO_TEST_ROLE"

func self(ctx context.Context, role string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, os.Args[0])
	cmd.Env = append(cmd.Environ(), roleEnv+"="+role)
	return cmd
}

func TestMain(m *testing.M) {
	switch os.Getenv(roleEnv) {
	case "parent":
		child := self(context.Background(), "child")
		child.Stdout = os.Stdout
		fmt.Println(child.Run())
	case "child":
		signal.Ignore(os.Interrupt)
		fmt.Println("running")
		time.Sleep(2 * time.Minute)
		fmt.Println("still running")
	case "failure":
		os.Exit(3)
	default:
		m.Run()
	}
}

func TestCancellingEndsAGrandchildThatIgnoresInterrupts(t *testing.T) {
	r, w, err := os.Pipe()
	require.NoError(t, err)
	defer r.Close()
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	cmd := self(ctx, "parent")
	cmd.Stdout, cmd.WaitDelay = w, time.Second
	wait, err := Start(cmd)
	require.NoError(t, err)
	require.NoError(t, w.Close())
	said := bufio.NewReader(r)
	line, err := said.ReadString('\n')
	require.NoError(t, err)
	require.Equal(t, "running\n", line)

	cancel()
	assert.Error(t, wait())
	rest, err := io.ReadAll(said) // the pipe ends with the last process that holds it
	require.NoError(t, err)
	assert.NotContains(t, string(rest), "still running")
}

func TestRunReportsAsExecDoes(t *testing.T) {
	assert.EqualError(t, Run(self(t.Context(), "failure")), "exit status 3")
	assert.ErrorIs(t, Run(exec.CommandContext(t.Context(), "no-such-program")), exec.ErrNotFound)
}
