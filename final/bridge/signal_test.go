package bridge_test

import (
	"fmt"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/edo/edo/final"
	"github.com/edo/edo/final/bridge"
	"github.com/edo/edo/final/future"
	"github.com/edo/edo/final/internal/runtimetest"
	"github.com/edo/edo/final/internal/runtimetest/processtest"
	"github.com/edo/edo/final/timer"
)

// The signal is sent in a child, since on Windows it goes to every process of a console.
func TestSignalIsKeptUntilItIsAwaited(t *testing.T) {
	out, err := alone(processtest.Self(t, "signalled")).CombinedOutput()
	require.NoError(t, err, "%s", out)
	assert.Equal(t, strings.Repeat("early: false, then: interrupt <nil>\n", 2), string(out))
}

func awaitOwnSignal() {
	for _, config := range []final.Config{{Workers: 2}, {CurrentThread: true}} {
		rt, err := final.New(config)
		if err != nil {
			panic(err)
		}
		fmt.Println(final.BlockOn(rt, future.Async(func(co *future.Co) string {
			signals := bridge.Notify(os.Interrupt)
			defer signals.Stop()
			early := future.Await(co, timer.Timeout(time.Millisecond, signals.Next())).Err == nil
			if err := interruptSelf(); err != nil {
				return err.Error()
			}
			future.Await(co, timer.Sleep(time.Millisecond))
			return fmt.Sprintf("early: %t, then: %v", early, future.Await(co, timer.Timeout(runtimetest.Patience, signals.Next())).Value)
		})))
		rt.Close()
	}
}
