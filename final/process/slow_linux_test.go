//go:build slow

package process_test

import (
	"os"
	"os/exec"
	"testing"
)

func TestAThousandChildrenAtOnce(t *testing.T) {
	if _, err := exec.LookPath("cat"); err != nil && os.Getenv("CI") != "true" {
		t.Skip("it needs cat: a thousand test binaries would take too long to start")
	}
	testCrowd(t, 1000, func() *exec.Cmd { return exec.Command("cat") })
}
