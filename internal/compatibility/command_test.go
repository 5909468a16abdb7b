package main

import (
	"bufio"
	"net/http"
	"os"
	"os/exec"
	"regexp"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestEveryCommandAndFlagIsThere(t *testing.T) {
	text, err := today(t).commands()
	require.NoError(t, err)
	eachRelease(t, func(t *testing.T, r release) {
		for _, line := range r.lines(t, commandsFile) {
			assert.True(t, slices.Contains(lines(t, text), line), "the help does not show `%s`", line)
		}
	})
}

func TestEveryRouteIsServed(t *testing.T) {
	edo, dir := today(t).edo, t.TempDir()
	succeed(t, dir, edo, "start", ".")
	server := exec.Command(edo, "serve", "--port", "0")
	server.Dir, server.Stderr = dir, os.Stderr
	screen, err := server.StdoutPipe()
	require.NoError(t, err)
	require.NoError(t, server.Start())
	defer func() {
		assert.NoError(t, server.Process.Signal(os.Interrupt))
		assert.NoError(t, server.Wait())
	}()
	address, loopback := "", regexp.MustCompile(`http://127\.0\.0\.1:\d+`)
	for printed := bufio.NewScanner(screen); address == "" && printed.Scan(); {
		address = loopback.FindString(printed.Text())
	}
	require.NotEmpty(t, address, "edo serve printed no address")

	eachRelease(t, func(t *testing.T, r release) {
		for _, route := range r.lines(t, routesFile) {
			response, err := http.Get(address + route)
			require.NoError(t, err)
			response.Body.Close()
			assert.Equal(t, http.StatusOK, response.StatusCode, route)
		}
	})
}
