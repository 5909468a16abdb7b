package trace_test

import (
	"errors"
	"io"
	"io/fs"
	"net"
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/edo/edo/final"
	"github.com/edo/edo/final/future"
	"github.com/edo/edo/final/internal/runtimetest"
	"github.com/edo/edo/final/trace"
	"github.com/edo/edo/internal/kit/wine"
)

// Package internal/finaltools/console tests what is said on the socket.

func TestCreate(t *testing.T) {
	t.Chdir(t.TempDir())
	rec, err := trace.Create("")
	require.NoError(t, err)
	assert.Nil(t, rec)
	assert.NoError(t, rec.Close())

	_, err = trace.Create("missing/trace.json")
	assert.ErrorIs(t, err, fs.ErrNotExist)

	rec, err = trace.Create("my trace.json")
	require.NoError(t, err)
	runtimetest.Run(t, runtimetest.New(t, final.Config{Trace: rec}), func(*future.Co) {})
	require.NoError(t, rec.Close())
	require.NoError(t, rec.Close())
	text, err := os.ReadFile("my trace.json")
	require.NoError(t, err)
	assert.Len(t, replay(t, text).find("done", 0), 1)
}

// needUnixSockets moves to an empty folder. Under Wine it checks the refusal, and skips the test.
func needUnixSockets(t *testing.T) {
	t.Chdir(t.TempDir())
	if wine.Running() {
		require.ErrorIs(t, trace.NewRecorder(0).ServeConsole("s"), errors.ErrUnsupported)
		t.Skip("Wine has no Unix sockets")
	}
}

func TestTheSocketIsItsUsersAloneAndGoesAtClose(t *testing.T) {
	needUnixSockets(t)
	rec := trace.NewRecorder(0)
	trace.CheckPrivate(t, "s", func() error { return rec.ServeConsole("s") })

	ask := func(text string) string {
		conn, err := net.Dial("unix", "s")
		require.NoError(t, err)
		defer conn.Close()
		_, err = io.WriteString(conn, text)
		require.NoError(t, err)
		reply, _ := io.ReadAll(conn) // a reset, if it left some of text unread
		return string(reply)
	}
	silent, err := net.Dial("unix", "s") // holds up neither the others nor Close
	require.NoError(t, err)
	defer silent.Close()
	assert.Empty(t, ask("hello\n"))
	assert.Empty(t, ask(`{"Sort":"`+strings.Repeat("x", 2000)))
	assert.Contains(t, ask("{}"), `"Protocol":1`)

	require.NoError(t, rec.Close())
	assert.NoFileExists(t, "s")
}

func TestServeConsoleReplacesOnlyAStaleSocket(t *testing.T) {
	needUnixSockets(t)
	rec := trace.NewRecorder(0)
	defer rec.Close()
	stale, err := net.ListenUnix("unix", &net.UnixAddr{Name: "s"})
	require.NoError(t, err)
	stale.SetUnlinkOnClose(false)
	require.NoError(t, stale.Close())
	require.NoError(t, rec.ServeConsole("s"))
	require.NoError(t, os.WriteFile("notes", []byte("mine"), 0o600))

	for path, want := range map[string]string{
		"s":                      "another program is listening",
		"notes":                  "not a socket",
		"":                       "the name of a file",
		"@abstract":              "open to every user",
		strings.Repeat("s", 200): "longer than",
	} {
		assert.ErrorContains(t, rec.ServeConsole(path), want)
	}
	assert.ErrorIs(t, rec.ServeConsole("missing/s"), fs.ErrNotExist)
	assert.FileExists(t, "notes")
	assert.FileExists(t, "s")
}
