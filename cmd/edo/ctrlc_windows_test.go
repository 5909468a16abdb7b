package main

import (
	"os/exec"

	"golang.org/x/sys/windows"
)

// isolate keeps cmd's Ctrl-C from the console that the tests run in.
func isolate(cmd *exec.Cmd) {
	cmd.SysProcAttr = &windows.SysProcAttr{CreationFlags: windows.CREATE_NO_WINDOW}
}

func pressCtrlC() error {
	heed := windows.NewLazySystemDLL("kernel32.dll").NewProc("SetConsoleCtrlHandler")
	_, _, _ = heed.Call(0, 0) // whatever started the tests may have made them ignore it
	return windows.GenerateConsoleCtrlEvent(windows.CTRL_C_EVENT, 0)
}
