package inherit

import (
	"os"
	"os/exec"
	"syscall"
)

// attach returns the file's handle, which has the same value in the child.
func attach(cmd *exec.Cmd, file *os.File) uintptr {
	if cmd.SysProcAttr == nil {
		cmd.SysProcAttr = new(syscall.SysProcAttr)
	}
	handle := file.Fd()
	cmd.SysProcAttr.AdditionalInheritedHandles = append(cmd.SysProcAttr.AdditionalInheritedHandles, syscall.Handle(handle))
	return handle
}
