//go:build unix

package main

import (
	"os"
	"os/exec"
	"syscall"
)

func isolate(*exec.Cmd) {}

func pressCtrlC() error { return syscall.Kill(os.Getpid(), syscall.SIGINT) }
