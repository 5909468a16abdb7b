//go:build !linux && !darwin

package workspace

import "errors"

func exchange(a, b string) error { return errors.ErrUnsupported }
