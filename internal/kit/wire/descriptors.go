package wire

import (
	"fmt"
	"os"
	"syscall"
	"testing"

	"github.com/stretchr/testify/require"
)

// FewDescriptors is how many a server may have open after [Server.LimitDescriptors].
const FewDescriptors = 64

// LimitDescriptors lowers the server's limit, so that Accept soon fails.
func (s *Server) LimitDescriptors() {
	s.t.Helper()
	s.measure(question{FewFiles: true})
	s.exchange.note("the server", fmt.Sprintf("is limited to %d descriptors", FewDescriptors))
}

// NeedDescriptors skips the test if a process may not open that many.
func NeedDescriptors(t *testing.T, n int) {
	t.Helper()
	var limit syscall.Rlimit // Go has raised it as far as it may
	require.NoError(t, syscall.Getrlimit(syscall.RLIMIT_NOFILE, &limit))
	if int(min(limit.Cur, 1<<30)) < n {
		unavailable(t, fmt.Sprintf("this test needs %d descriptors, and `ulimit -Hn` allows %d", n, limit.Cur))
	}
}

// unavailable skips a test for which the machine lacks something. Under CI=true
// it fails the test.
func unavailable(t *testing.T, reason string) {
	t.Helper()
	if os.Getenv("CI") == "true" {
		t.Fatal(reason)
	}
	t.Skip(reason)
}
