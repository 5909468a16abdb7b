// Package processtest makes the test binary its own child. It is for tests only.
package processtest

import (
	"os"
	"os/exec"
	"testing"

	"github.com/stretchr/testify/require"
	"go.uber.org/goleak"
)

const roleVariable = "EDO_TEST_ROLE"

// Main is a TestMain that finds leaked goroutines. In a process that [Self] describes,
// it plays a role instead of running the tests.
func Main(m *testing.M, roles map[string]func()) {
	if role, ok := os.LookupEnv(roleVariable); ok {
		roles[role]()
		return
	}
	goleak.VerifyTestMain(m)
}

// Self returns a command that runs the test binary, in one of the roles given to [Main].
func Self(t testing.TB, role string, args ...string) *exec.Cmd {
	binary, err := os.Executable()
	require.NoError(t, err)
	cmd := exec.CommandContext(t.Context(), binary, args...)
	cmd.Env = Environ(role)
	return cmd
}

// Environ returns the environment in which the test binary plays role.
func Environ(role string) []string {
	return append(os.Environ(), roleVariable+"="+role, "GORACE=atexit_sleep_ms=0")
}
