//go:build unix

package exampletest

import (
	"fmt"
	"log"
	"os"
	"os/exec"
	"syscall"
)

// CtrlC interrupts a [Command] that has started, as the user's keyboard would.
func CtrlC(cmd *exec.Cmd) error { return cmd.Process.Signal(os.Interrupt) }

func isolate(*exec.Cmd) {}

func beforeMain() {
	var limit syscall.Rlimit
	if _, err := fmt.Sscan(os.Getenv(DescriptorLimit), &limit.Cur); err == nil {
		limit.Max = limit.Cur
		if err := syscall.Setrlimit(syscall.RLIMIT_NOFILE, &limit); err != nil {
			log.Fatal(err)
		}
	}
}
