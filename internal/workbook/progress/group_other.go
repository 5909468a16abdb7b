//go:build !unix

package progress

import "os/exec"

func inOwnGroup(*exec.Cmd) (stop func()) { return func() {} }
