//go:build !linux

package pin

import (
	"errors"
	"fmt"
	"runtime"
)

func currentThread() int { return -1 }

// Start fails: only Linux pins threads.
func (w *Worker) Start(string, func()) error {
	return fmt.Errorf("%w on %s", errors.ErrUnsupported, runtime.GOOS)
}
