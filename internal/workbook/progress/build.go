package progress

import (
	"context"
	"errors"
	"fmt"
	"os/exec"
	"strings"
)

// Build runs `go build` in dir, with the reader's flags. The error holds what the compiler said.
func (c Checker) Build(ctx context.Context, dir string, args ...string) error {
	// With -trimpath, the build cache serves a module wherever it is.
	cmd := c.goCommand(ctx, dir, append([]string{"build", "-trimpath", "-buildvcs=false"}, args...)...)
	said, err := cmd.CombinedOutput()
	if ctx.Err() != nil {
		return ctx.Err()
	} else if _, exited := errors.AsType[*exec.ExitError](err); exited {
		return fmt.Errorf("go build failed:\n%s", strings.TrimSpace(string(said)))
	}
	return err
}
