//go:build unix

package bridge_test

import (
	"os"
	"os/exec"
	"syscall"
)

func alone(cmd *exec.Cmd) *exec.Cmd { return cmd }

func interruptSelf() error { return syscall.Kill(os.Getpid(), syscall.SIGINT) }
