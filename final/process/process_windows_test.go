package process_test

import (
	"errors"
	"fmt"
	"os"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/edo/edo/final/future"
	"github.com/edo/edo/final/internal/runtimetest/processtest"
	"github.com/edo/edo/final/process"
)

var systemRoles = map[string]func(){
	"inherited": func() { fmt.Print(processtest.Descriptors(nil)) },
}

func TestTheOnlySignalIsKill(t *testing.T) {
	inTask(t, func(t *testing.T, co *future.Co) {
		child := start(t, co, self(t, "idle"))
		defer child.Drop()
		err := child.Signal(os.Interrupt)
		assert.ErrorIs(t, err, errors.ErrUnsupported)
		assert.EqualError(t, err, `process: signal "interrupt": not supported by windows`)
		for err = nil; err == nil; { // even while it exits
			err = child.Kill()
		}
		assert.ErrorIs(t, err, os.ErrProcessDone)
	})
}

func TestChildInheritsNoPipeOfAnother(t *testing.T) {
	inTask(t, func(t *testing.T, co *future.Co) {
		count := func() string {
			child := start(t, co, self(t, "inherited"), process.Stdin, process.Stdout, process.Stderr)
			defer child.Drop()
			return readAll(t, co, child.Stdout)
		}
		alone := count()
		require.NotEmpty(t, alone)
		defer start(t, co, self(t, "idle"), process.Stdin, process.Stdout, process.Stderr).Drop()
		assert.Equal(t, alone, count())
	})
}
