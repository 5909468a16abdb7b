// Package job stops a program together with all that it has started, as
// go test starts a test program.
package job

import (
	"context"
	"os/exec"
	"os/signal"
)

// Start starts a command that exec.CommandContext made, so that the end of its
// context reaches all of its descendants. Call wait in place of cmd.Wait.
func Start(cmd *exec.Cmd) (wait func() error, err error) { return start(cmd) }

// Run is Start, and then wait.
func Run(cmd *exec.Cmd) error {
	wait, err := Start(cmd)
	if err != nil {
		return err
	}
	return wait()
}

// UntilStopped returns a context that ends when this program is told to stop, as by
// Ctrl-C. A second signal is not caught.
func UntilStopped() context.Context {
	ctx, stop := signal.NotifyContext(context.Background(), stopSignals...)
	context.AfterFunc(ctx, stop)
	return ctx
}
