package wire

import (
	"errors"
	"os/exec"
	"testing"

	"golang.org/x/sys/windows"
)

// isolate gives the server a hidden console of its own, because Ctrl-C reaches
// every process of a console.
func isolate(cmd *exec.Cmd) {
	cmd.SysProcAttr = &windows.SysProcAttr{CreationFlags: windows.CREATE_NO_WINDOW}
}

var setConsoleCtrlHandler = windows.NewLazySystemDLL("kernel32.dll").NewProc("SetConsoleCtrlHandler")

func interruptSelf() error {
	// A process ignores Ctrl-C if its parent did, as under some editors. This call undoes that.
	if ok, _, err := setConsoleCtrlHandler.Call(0, 0); ok == 0 {
		return err
	}
	return windows.GenerateConsoleCtrlEvent(windows.CTRL_C_EVENT, 0)
}

func limitDescriptors() error { return errors.ErrUnsupported }

// needDescriptors has nothing to check: a process may have millions of handles.
func needDescriptors(*testing.T, int) {}
