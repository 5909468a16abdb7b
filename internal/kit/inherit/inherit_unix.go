//go:build unix

package inherit

import (
	"os"
	"os/exec"
)

// attach returns the file's descriptor in the child, where extra files start at 3.
func attach(cmd *exec.Cmd, file *os.File) uintptr {
	cmd.ExtraFiles = append(cmd.ExtraFiles, file)
	return uintptr(2 + len(cmd.ExtraFiles))
}
