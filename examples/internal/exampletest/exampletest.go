// Package exampletest runs an example server for its tests, as a process of its own.
// That process is the test binary again, so it has the same build tags and the same
// race detector.
package exampletest

import (
	"bufio"
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

const (
	beTheServer = "EDO_EXAMPLE_SERVER"

	// DescriptorLimit is an environment variable that sets the server's ulimit -n.
	DescriptorLimit = "EDO_EXAMPLE_NOFILE"

	// wineVariable names .ci/wine, by its full path. Start then runs the Windows build of
	// the example under it, so that Linux's own programs can be its clients.
	wineVariable = "EDO_EXAMPLE_WINE"

	patience = 2 * time.Minute
)

// Main is the body of an example's TestMain.
func Main(m *testing.M, main func()) {
	if os.Getenv(beTheServer) == "" {
		os.Exit(m.Run())
	}
	beforeMain()
	main()
}

// Command returns a command that runs the example.
func Command(t *testing.T, args ...string) *exec.Cmd {
	cmd := exec.Command(os.Args[0], args...)
	cmd.Env = append(os.Environ(), beTheServer+"=1", "GORACE=atexit_sleep_ms=0")
	isolate(cmd)
	t.Cleanup(func() {
		if cmd.Process != nil {
			_ = cmd.Process.Kill() // fails if it has ended, as it should have
		}
	})
	return cmd
}

// A Server is an example that is running.
type Server struct {
	Addr   string
	MayLog string // if set, lines that contain it do not fail the test

	t       *testing.T
	cmd     *exec.Cmd
	logFile string
	stop    sync.Once
}

// Start runs the example on a free loopback port, until Interrupt or the test's end.
func Start(t *testing.T, args ...string) *Server {
	if wine := os.Getenv(wineVariable); wine != "" {
		return start(t, exec.Command(wine, append([]string{build(t, ".", "GOOS=windows")}, args...)...))
	}
	return start(t, Command(t, args...))
}

// StartOther is Start for the example in another folder, which it builds.
func StartOther(t *testing.T, dir string) *Server {
	cmd := exec.Command(build(t, dir))
	isolate(cmd)
	return start(t, cmd)
}

func build(t *testing.T, dir string, env ...string) (program string) {
	program = filepath.Join(t.TempDir(), "example.exe") // Windows needs the suffix
	cmd := exec.Command("go", "build", "-buildvcs=false", "-o", program, dir)
	cmd.Env = append(os.Environ(), env...)
	Output(t, cmd, "")
	return program
}

func start(t *testing.T, cmd *exec.Cmd) *Server {
	cmd.Args = append(cmd.Args, "-addr", "127.0.0.1:0")
	s := &Server{t: t, cmd: cmd, logFile: filepath.Join(t.TempDir(), "log")}
	stderr, err := os.Create(s.logFile)
	require.NoError(t, err)
	defer stderr.Close()
	s.cmd.Stderr = stderr
	stdout, err := s.cmd.StdoutPipe()
	require.NoError(t, err)
	require.NoError(t, s.cmd.Start())
	t.Cleanup(s.Interrupt)

	_, err = fmt.Fscanf(bufio.NewReader(stdout), "listening on %s\n", &s.Addr)
	require.NoError(t, err)
	return s
}

// Log returns what the server has written to its standard error.
func (s *Server) Log() string {
	text, err := os.ReadFile(s.logFile)
	assert.NoError(s.t, err)
	return string(text)
}

// Signal sends the server a Ctrl-C.
func (s *Server) Signal() { assert.NoError(s.t, CtrlC(s.cmd)) }

// Interrupt sends a Ctrl-C, and expects a clean exit.
func (s *Server) Interrupt() { s.end(s.Signal) }

// Wait expects a clean exit, after a Signal.
func (s *Server) Wait() { s.end(func() {}) }

func (s *Server) end(ask func()) {
	s.stop.Do(func() {
		ask()
		hung := time.AfterFunc(patience, func() { _ = s.cmd.Process.Kill() })
		defer hung.Stop()
		assert.NoError(s.t, s.cmd.Wait())
		for line := range strings.Lines(s.Log()) {
			assert.True(s.t, s.MayLog != "" && strings.Contains(line, s.MayLog), "the server logged: %s", line)
		}
	})
}

// Dial returns a connection that fails instead of hanging, and closes with the test.
func (s *Server) Dial() *net.TCPConn {
	conn, err := net.Dial("tcp", s.Addr)
	require.NoError(s.t, err)
	s.t.Cleanup(func() { conn.Close() })
	require.NoError(s.t, conn.SetDeadline(time.Now().Add(patience)))
	return conn.(*net.TCPConn)
}
