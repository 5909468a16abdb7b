//go:build unix

package harness

import "syscall"

// quit ends a Go program, whose runtime first prints a dump.
const quit = syscall.SIGQUIT
