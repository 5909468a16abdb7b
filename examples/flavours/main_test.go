package main

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/edo/edo/examples/internal/exampletest"
	"github.com/edo/edo/final/trace"
)

// Under the race detector, this also shows that the shared counter is safe.
func TestBothFlavoursCountThePrimes(t *testing.T) {
	for name, count := range map[string]func(*trace.Recorder, int) (int, error){"multi-thread": multiThread, "current-thread": currentThread} {
		for limit, want := range map[int]int{0: 0, 10: 4, 100_000: 9592} {
			primes, err := count(nil, limit)
			require.NoError(t, err)
			assert.Equal(t, want, primes, "%s, below %d", name, limit)
		}
	}
}

func TestMain(m *testing.M) { exampletest.Main(m, main) }

func TestInterruptWritesTheTrace(t *testing.T) {
	exampletest.CheckTrace(t, func(args ...string) {
		cmd := exampletest.Command(t, args...)
		stdout, err := cmd.StdoutPipe()
		require.NoError(t, err)
		require.NoError(t, cmd.Start())
		_, err = stdout.Read(make([]byte, 1)) // the first flavour has finished
		require.NoError(t, err)
		require.NoError(t, exampletest.CtrlC(cmd))
		_ = cmd.Wait() // it fails, unless the second has finished too
	})
}
