package final_test

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"go.uber.org/goleak"

	"github.com/edo/edo/final/future"
	"github.com/edo/edo/final/internal/runtimetest"
	"github.com/edo/edo/final/timer"
)

// A waiting coroutine is a goroutine, so this also finds a body that was not dropped.
func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

// value returns a future that is ready at once.
func value[T any](v T) future.Future[T] {
	return future.Func[T](func(*future.Context) future.Poll[T] { return future.Ready(v) })
}

// A resource counts how often it is dropped.
type resource struct{ drops atomic.Int32 }

func (r *resource) Drop() { r.drops.Add(1) }

// until lets other tasks run until done returns true.
func until(co *future.Co, done func() bool) {
	for !done() {
		future.Await(co, timer.Sleep(time.Millisecond))
	}
}

// receive blocks until c has a value or is closed.
func receive[T any](t *testing.T, c <-chan T) (v T) {
	t.Helper()
	select {
	case v = <-c:
	case <-time.After(runtimetest.Patience / 2):
		t.Error("nothing came")
	}
	return v
}

func eventually(t *testing.T, done func() bool, why string) {
	t.Helper()
	require.Eventually(t, done, runtimetest.Patience, time.Millisecond, why)
}

func TestProgramRunsFromAnotherModule(t *testing.T) {
	goCommand := func(dir string, args ...string) string {
		cmd := exec.Command("go", args...)
		cmd.Dir, cmd.Stderr = dir, t.Output()
		cmd.Env = append(os.Environ(), "GOWORK=off")
		out, err := cmd.Output()
		require.NoError(t, err)
		return string(out)
	}
	checkout, err := filepath.Abs("..")
	require.NoError(t, err)
	sums, err := os.ReadFile("../go.sum")
	require.NoError(t, err)

	// Naming x/sys as the only other requirement also proves that it is.
	dir := t.TempDir()
	mod := fmt.Sprintf("module outside\ngo 1.26.0\nrequire %[1]s v0.0.0\nreplace %[1]s => %[2]q\nrequire %[3]s",
		"github.com/edo/edo", checkout, goCommand(".", "list", "-m", "golang.org/x/sys"))
	require.NoError(t, os.CopyFS(dir, os.DirFS("testdata/design")))
	require.NoError(t, os.WriteFile(filepath.Join(dir, "go.mod"), []byte(mod), 0o644))
	require.NoError(t, os.WriteFile(filepath.Join(dir, "go.sum"), sums, 0o644))

	assert.Equal(t, "3 <nil> true\n", goCommand(dir, "run", "."))
}
