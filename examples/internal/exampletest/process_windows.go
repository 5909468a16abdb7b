package exampletest

import (
	"fmt"
	"log"
	"os"
	"os/exec"
	"strconv"

	"golang.org/x/sys/windows"
)

// interruptVariable makes the test binary send Ctrl-C to the process with this id, and exit.
const interruptVariable = "EDO_EXAMPLE_INTERRUPT"

var (
	kernel32              = windows.NewLazySystemDLL("kernel32.dll")
	attachConsole         = kernel32.NewProc("AttachConsole")
	setConsoleCtrlHandler = kernel32.NewProc("SetConsoleCtrlHandler")
)

// CtrlC interrupts a [Command] that has started, as the user's keyboard would. Windows
// sends that event to a whole console, and only from inside it. So a third process
// joins the command's console.
func CtrlC(cmd *exec.Cmd) error {
	sender := exec.Command(os.Args[0])
	sender.Env = append(os.Environ(), beTheServer+"=1", fmt.Sprint(interruptVariable, "=", cmd.Process.Pid))
	sender.SysProcAttr = &windows.SysProcAttr{CreationFlags: windows.DETACHED_PROCESS}
	if out, err := sender.CombinedOutput(); err != nil && !exits(cmd) {
		return fmt.Errorf("sending Ctrl-C: %w: %s", err, out)
	}
	return nil
}

// exits reports whether cmd has ended, or is about to. As on Unix, interrupting it then is no error.
func exits(cmd *exec.Cmd) (ended bool) {
	_ = cmd.Process.WithHandle(func(h uintptr) {
		event, _ := windows.WaitForSingleObject(windows.Handle(h), 5000)
		ended = event == windows.WAIT_OBJECT_0
	})
	return ended
}

// isolate gives cmd a hidden console of its own.
func isolate(cmd *exec.Cmd) {
	ignoreCtrlC(0) // cmd would inherit it, and some editors start the tests with it on
	cmd.SysProcAttr = &windows.SysProcAttr{CreationFlags: windows.CREATE_NO_WINDOW}
}

func ignoreCtrlC(on uintptr) { _, _, _ = setConsoleCtrlHandler.Call(0, on) }

func beforeMain() {
	pid, err := strconv.Atoi(os.Getenv(interruptVariable))
	if err != nil {
		return
	}
	if ok, _, err := attachConsole.Call(uintptr(pid)); ok == 0 {
		log.Fatal(err)
	}
	ignoreCtrlC(1)
	if err := windows.GenerateConsoleCtrlEvent(windows.CTRL_C_EVENT, 0); err != nil {
		log.Fatal(err)
	}
	os.Exit(0)
}
