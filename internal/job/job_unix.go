//go:build unix

package job

import (
	"os"
	"os/exec"
	"syscall"
)

var stopSignals = []os.Signal{os.Interrupt, syscall.SIGTERM, syscall.SIGHUP}

// start uses a process group. An interrupt lets go remove its temporary files, and
// then whatever has ignored it is killed.
func start(cmd *exec.Cmd) (wait func() error, err error) {
	cancelled := false // Wait returns only after Cancel has
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	cmd.Cancel = func() error {
		cancelled = true
		return syscall.Kill(-cmd.Process.Pid, syscall.SIGINT)
	}
	return func() error {
		err := cmd.Wait()
		if cancelled {
			_ = syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL) // fails if none is left
		}
		return err
	}, cmd.Start()
}
