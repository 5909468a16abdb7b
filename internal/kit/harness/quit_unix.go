//go:build unix

package harness

import (
	"os"
	"syscall"
)

// quit ends a Go program, whose runtime first prints a dump.
var quit os.Signal = syscall.SIGQUIT
