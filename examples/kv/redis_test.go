package main

import (
	"bufio"
	"os/exec"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/edo/edo/examples/internal/exampletest"
)

func TestRedisCLI(t *testing.T) {
	exampletest.NeedRedisTools(t)
	server := exampletest.Start(t)
	cli := func(args ...string) *exec.Cmd { return server.Tool("redis-cli", args...) }
	assert.Equal(t, "PONG\nOK\n江戸 bay\n1\n\n", exampletest.Output(t, cli(), "ping\nset k '江戸 bay' ex 100\nget k\ndel k\nget k\n"))
	assert.Contains(t, exampletest.Output(t, cli("--pipe"), strings.Repeat("INCR n\r\n", 1000)), "errors: 0, replies: 1000")

	subscriber := cli("subscribe", "news")
	stdout, err := subscriber.StdoutPipe()
	require.NoError(t, err)
	require.NoError(t, subscriber.Start())
	lines := bufio.NewScanner(stdout)
	expect := func(want ...string) {
		for _, line := range want {
			require.True(t, lines.Scan())
			assert.Equal(t, line, lines.Text())
		}
	}
	expect("subscribe", "news", "1")
	assert.Equal(t, "1\n", exampletest.Output(t, cli("publish", "news", "hello"), ""))
	expect("message", "news", "hello")
	server.Interrupt()
	assert.Error(t, subscriber.Wait(), "it reports that the server closed the connection")
}

func TestRedisBenchmark(t *testing.T) {
	exampletest.NeedRedisTools(t)
	exampletest.Start(t).RedisBenchmark()
}
