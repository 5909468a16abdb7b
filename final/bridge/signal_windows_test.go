package bridge_test

import (
	"os/exec"
	"syscall"

	"golang.org/x/sys/windows"
)

// alone gives cmd a console of its own.
func alone(cmd *exec.Cmd) *exec.Cmd {
	cmd.SysProcAttr = &syscall.SysProcAttr{CreationFlags: windows.CREATE_NO_WINDOW}
	return cmd
}

// interruptSelf presses Ctrl-C in this process's console.
func interruptSelf() error {
	// A process ignores Ctrl-C if its parent does, until it makes this call.
	if ok, _, err := windows.NewLazySystemDLL("kernel32.dll").NewProc("SetConsoleCtrlHandler").Call(0, 0); uint32(ok) == 0 {
		return err
	}
	return windows.GenerateConsoleCtrlEvent(windows.CTRL_C_EVENT, 0)
}
