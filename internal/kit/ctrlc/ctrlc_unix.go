//go:build unix

package ctrlc

import (
	"os"
	"os/exec"
	"syscall"
)

// Isolate has nothing to do: a signal reaches only the process that it names.
func Isolate(*exec.Cmd) {}

// Press interrupts this process.
func Press() error { return syscall.Kill(os.Getpid(), syscall.SIGINT) }
