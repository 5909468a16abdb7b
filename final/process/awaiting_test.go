package process_test

import (
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"github.com/edo/edo/final"
	"github.com/edo/edo/final/internal/runtimetest"
	"github.com/edo/edo/final/process"
)

func TestADumpShowsWhatOutputWaitsFor(t *testing.T) {
	rt := runtimetest.New(t, final.Config{})
	final.Spawn(rt, process.Output(self(t, "idle")))
	assert.Eventually(t, func() bool {
		return strings.HasSuffix(rt.Dump().String(), "process.Run\n  future.Join\n  - process.wait\n  - 2 times: process.drain\n")
	}, runtimetest.Patience, time.Millisecond)
}
