// Package runtimetest runs one test on each kind of runtime. It is for tests only.
package runtimetest

import (
	"context"
	"testing"
	"time"

	"github.com/edo/edo/final"
	"github.com/edo/edo/final/future"
)

// Patience is how long a test waits for something before it calls it a hang.
const Patience = time.Minute

// Each runs test as a subtest on a fresh runtime of each flavour.
func Each(t *testing.T, test func(t *testing.T, rt *final.Runtime)) {
	t.Helper()
	EachWith(t, final.Config{}, test)
}

// EachWith is Each with other settings. Workers, by default 4, applies only to
// the multi-thread flavour.
func EachWith(t *testing.T, config final.Config, test func(t *testing.T, rt *final.Runtime)) {
	t.Helper()
	multi, current := config, config
	if multi.Workers == 0 {
		multi.Workers = 4
	}
	current.Workers, current.CurrentThread = 0, true
	t.Run("multi-thread", func(t *testing.T) { test(t, New(t, multi)) })
	t.Run("current-thread", func(t *testing.T) { test(t, New(t, current)) })
}

// New returns a runtime that is closed when the test ends. Unless config has an
// OnPanic, a panic that nobody joins fails the test.
func New(t testing.TB, config final.Config) *final.Runtime {
	t.Helper()
	if config.OnPanic == nil {
		config.OnPanic = func(p *final.PanicError) { t.Errorf("nobody joined: %v", p) }
	}
	rt, err := final.New(config)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		ctx, cancel := context.WithTimeout(context.Background(), Patience)
		defer cancel()
		if err := rt.Shutdown(ctx); err != nil {
			t.Errorf("the runtime did not shut down: %v", err)
		}
	})
	return rt
}

// Paused returns a current-thread runtime with a paused clock.
func Paused(t testing.TB) *final.Runtime {
	t.Helper()
	return New(t, final.Config{CurrentThread: true, PausedClock: true})
}

// Run runs body as a task and waits for it. The test stops if body panics, hangs
// or calls Goexit, so body may use testify's require.
func Run(t testing.TB, rt *final.Runtime, body func(co *future.Co)) {
	t.Helper()
	done := make(chan error, 1)
	go func() {
		_, err := final.BlockOn(rt, future.Do(body))
		done <- err
	}()
	select {
	case err := <-done:
		if err != nil {
			t.Fatal(err)
		}
	case <-time.After(Patience):
		t.Fatalf("the task is still waiting after %v", Patience)
	}
}

// Never returns a future that is never ready.
func Never() future.Future[struct{}] {
	return future.Func[struct{}](func(*future.Context) future.Poll[struct{}] {
		return future.Pending[struct{}]()
	})
}
