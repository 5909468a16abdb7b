package exampletest

import (
	"net"
	"os"
	"os/exec"
	"runtime"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// NeedRedisTools skips the test if Redis's own programs are missing, except under CI.
func NeedRedisTools(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("Redis has no programs for Windows; on Linux, " + wineVariable + " tests the Windows build with them")
	}
	if _, err := exec.LookPath("redis-benchmark"); err != nil && os.Getenv("CI") == "" {
		t.Skip("redis-benchmark is not installed (Debian has it in redis-tools)")
	}
}

// Tool returns a command that runs one of Redis's own programs against s.
func (s *Server) Tool(name string, args ...string) *exec.Cmd {
	host, port, err := net.SplitHostPort(s.Addr)
	require.NoError(s.t, err)
	return exec.CommandContext(s.t.Context(), name, append([]string{"-h", host, "-p", port}, args...)...)
}

// Output runs cmd, which must succeed, and returns all that it prints.
func Output(t *testing.T, cmd *exec.Cmd, input string) string {
	cmd.Stdin = strings.NewReader(input)
	out, err := cmd.CombinedOutput()
	require.NoError(t, err, "%s", out)
	return string(out)
}

// RedisBenchmark runs redis-benchmark against s, plain and pipelined, and checks that
// each of its INCRs was counted once.
func (s *Server) RedisBenchmark() {
	for _, pipeline := range []string{"1", "20"} {
		out := Output(s.t, s.Tool("redis-benchmark", "--csv", "-t", "ping,set,get,incr", "-n", "1000", "-c", "10", "-P", pipeline), "")
		for _, name := range []string{"PING_INLINE", "PING_MBULK", "SET", "GET", "INCR"} {
			assert.Contains(s.t, out, `"`+name+`",`)
		}
	}
	assert.Equal(s.t, "2000\n", Output(s.t, s.Tool("redis-cli", "get", "counter:__rand_int__"), ""))
}
