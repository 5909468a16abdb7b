package wire

import (
	"fmt"
	"os"
	"runtime"
	"testing"
)

// FewDescriptors is how many a server may have open after [Server.LimitDescriptors].
const FewDescriptors = 64

// LimitDescriptors lowers the server's limit, so that Accept soon fails.
// On Windows it skips the test.
func (s *Server) LimitDescriptors() {
	s.t.Helper()
	if runtime.GOOS == "windows" {
		s.t.Skip("Windows has no limit on sockets that a test can lower")
	}
	s.measure(question{FewFiles: true})
	s.exchange.note("the server", fmt.Sprintf("is limited to %d descriptors", FewDescriptors))
}

// NeedDescriptors skips the test if a process may not open that many.
func NeedDescriptors(t *testing.T, n int) {
	t.Helper()
	needDescriptors(t, n)
}

// unavailable skips a test for which the machine lacks something. Under CI=true
// on Linux, which lacks nothing, it fails the test.
func unavailable(t *testing.T, reason string) {
	t.Helper()
	if os.Getenv("CI") == "true" && runtime.GOOS == "linux" {
		t.Fatal(reason)
	}
	t.Skip(reason)
}
