//go:build unix

package progress

import (
	"os/exec"
	"syscall"
)

// inOwnGroup makes cancelling cmd reach the test program that it starts, too.
// The interrupt lets go remove its temporary files; stop kills what ignored it.
func inOwnGroup(cmd *exec.Cmd) (stop func()) {
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	cmd.Cancel = func() error { return syscall.Kill(-cmd.Process.Pid, syscall.SIGINT) }
	return func() { _ = syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL) }
}
