package cli

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/edo/edo/final"
	"github.com/edo/edo/final/timer"
	"github.com/edo/edo/final/trace"
	"github.com/edo/edo/internal/kit/wine"
)

func TestConsolePrintsASnapshotOrSaysWhyNot(t *testing.T) {
	if wine.Running() {
		t.Skip("Wine has no Unix sockets")
	}
	r := reader{T: t, dir: t.TempDir()}
	t.Chdir(r.dir)
	rec := trace.NewRecorder(0)
	defer rec.Close()
	require.NoError(t, rec.ServeConsole("my app.sock"))
	rt, err := final.New(final.Config{Trace: rec})
	require.NoError(t, err)
	defer rt.Close()
	final.Spawn(rt, trace.Span("sleeper", timer.Sleep(time.Hour)))

	assert.Regexp(t, `NAME▴.*\n.* sleeper .*cli/console_test.go`, r.run(0, "console", "--once", "--sort", "name", "my app.sock"))
	assert.Contains(t, r.run(0, "console", "my app.sock"), "sleeper", "the output is not a terminal")
	assert.Regexp(t, `^edo: \d tasks? waiting`, r.run(0, "console", "--dump", "my app.sock"))
	assert.Contains(t, r.run(2, "console"), "name the program's socket")
	assert.Contains(t, r.run(2, "console", "--sort", "size", "my app.sock"), "must be one of id, name")
	assert.Contains(t, r.run(2, "console", "other.sock"), "no program is listening")
}
