//go:build unix

package main

import "syscall"

func contextSwitches() (voluntary, involuntary float64) {
	var usage syscall.Rusage
	_ = syscall.Getrusage(syscall.RUSAGE_SELF, &usage) // fails only for a bad argument
	return float64(usage.Nvcsw), float64(usage.Nivcsw)
}
