package wire

import (
	"errors"
	"testing"
)

func limitDescriptors() error { return errors.ErrUnsupported }

// needDescriptors has nothing to check: a process may have millions of handles.
func needDescriptors(*testing.T, int) {}
