package soak

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"go.uber.org/goleak"

	"github.com/edo/edo/final"
	"github.com/edo/edo/final/internal/clock"
	"github.com/edo/edo/final/internal/reactor"
	"github.com/edo/edo/final/internal/runtimetest"
	"github.com/edo/edo/final/internal/runtimetest/processtest"
	"github.com/edo/edo/final/internal/task"
)

// An inventory watches what a runtime holds.
type inventory struct {
	t       *testing.T
	rt      *final.Runtime
	timers  *clock.Clock
	sockets *reactor.Reactor

	descriptors int // the process's, before the runtime began
	goroutines  goleak.Option
}

func open(t *testing.T, config final.Config) *inventory {
	l := &inventory{t: t, descriptors: processtest.Descriptors(t), goroutines: goleak.IgnoreCurrent()}
	l.rt = runtimetest.New(t, config)
	l.timers = task.Of(l.rt).Clock
	var err error
	l.sockets, err = task.Of(l.rt).IO()
	require.NoError(t, err)
	return l
}

// close shuts the runtime down, and checks that it gave everything back.
func (l *inventory) close() {
	require.NoError(l.t, l.rt.Close())
	assert.Zero(l.t, l.timers.Len(), "timers")
	assert.Zero(l.t, l.sockets.Len(), "sockets")
	assert.Equal(l.t, l.descriptors, processtest.Descriptors(l.t), "descriptors")
	goleak.VerifyNone(l.t, l.goroutines) // a body that was never dropped is a goroutine too
}
