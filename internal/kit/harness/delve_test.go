//go:build slow

package harness

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestABreakpointFiresInDelveWithNoSetUp(t *testing.T) {
	if _, err := exec.LookPath("dlv"); err != nil {
		require.Empty(t, os.Getenv("CI"), "CI must install Delve")
		t.Skip("needs Delve: dlv is not on PATH")
	}
	// A step that the explorer runs, as the book's page on debugging shows it.
	cmd := exec.Command("dlv", "test", "./chapters/03-waker", "--output", filepath.Join(t.TempDir(), "debug"),
		"--allow-non-terminal-interactive", "--", "-test.run", "TestStep3_07_SendRacesPoll$", "-schedule", "1")
	cmd.Dir = "../../.."

	cmd.Stdin = strings.NewReader("break Slot.Register\ncontinue\ncontinue\nexit\n")
	text, _ := cmd.CombinedOutput() // Delve's status says nothing about the breakpoint
	assert.Regexp(t, `> \[Breakpoint 1\] \S+\(\*Slot\)\.Register\(\) \S+slot\.go:\d+ \(hits`, string(text))
	assert.Contains(t, string(text), "This schedule passes")
}
