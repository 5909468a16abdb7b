package ctrlc

import (
	"os/exec"

	"golang.org/x/sys/windows"
)

// Isolate gives cmd a hidden console of its own, because Ctrl-C reaches
// every process of a console.
func Isolate(cmd *exec.Cmd) {
	cmd.SysProcAttr = &windows.SysProcAttr{CreationFlags: windows.CREATE_NO_WINDOW}
}

var setConsoleCtrlHandler = windows.NewLazySystemDLL("kernel32.dll").NewProc("SetConsoleCtrlHandler")

// Press interrupts this process, which must have been started with [Isolate].
func Press() error {
	// A process ignores Ctrl-C if its parent did, as under some editors. This call undoes that.
	if ok, _, err := setConsoleCtrlHandler.Call(0, 0); ok == 0 {
		return err
	}
	return windows.GenerateConsoleCtrlEvent(windows.CTRL_C_EVENT, 0)
}
