package wire

import (
	"cmp"
	"fmt"
	"os/exec"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
)

// NeedProgram skips the test if the program is not installed.
func NeedProgram(t *testing.T, program string) {
	t.Helper()
	if _, err := exec.LookPath(program); err != nil {
		unavailable(t, program+" is not installed; the lesson says how to get it")
	}
}

// ExpectTool runs a client program, which gets the server's address as -h HOST -p PORT.
// It must succeed, and what it prints must contain want.
func (s *Server) ExpectTool(command, input, want string) {
	s.t.Helper()
	words := strings.Fields(command)
	address := []string{"-h", s.addr.Addr().String(), "-p", strconv.Itoa(int(s.addr.Port()))}
	cmd := exec.CommandContext(s.t.Context(), words[0], append(address, words[1:]...)...)
	var printed output
	cmd.Stdin, cmd.Stdout, cmd.Stderr = strings.NewReader(input), &printed, &printed
	s.exchange.note("the test runs", command)
	require.NoError(s.t, cmd.Start())
	done := make(chan struct{})
	go func() {
		_ = cmd.Wait() // ProcessState has the outcome
		close(done)
	}()

	// This one wait covers many requests, and the server is idle while the program starts.
	defer func(usual time.Duration) { s.patience = usual }(s.patience)
	s.patience *= 3
	s.await(words[0]+" did not finish. It is waiting for a reply, or for the rest of one.", closes(done))
	if !cmd.ProcessState.Success() || !strings.Contains(string(printed.text), want) {
		lines, _ := printed.split()
		s.fail(fmt.Sprintf("%s must succeed, and print %q.", words[0], want),
			section(fmt.Sprintf("It ended (%s), and printed:", cmd.ProcessState), cmp.Or(lines, "nothing")))
	}
}
