// Package inherit gives a child process more pipes than the three standard ones.
package inherit

import (
	"fmt"
	"os"
	"os/exec"
	"strconv"
)

// Pass gives the child one end of an [os.Pipe]. The environment variable env tells
// the child its number. The caller closes its own copy once cmd has started.
func Pass(cmd *exec.Cmd, env string, end *os.File) {
	cmd.Env = append(cmd.Environ(), fmt.Sprint(env, "=", attach(cmd, end)))
}

// Take returns what the parent passed as env. Call it once for each pipe.
func Take(env string) *os.File {
	number, err := strconv.ParseUint(os.Getenv(env), 10, 0)
	if err != nil {
		panic("the parent process passed no pipe as " + env)
	}
	return os.NewFile(uintptr(number), env)
}
