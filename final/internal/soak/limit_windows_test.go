//go:build slow

package soak

import "testing"

// descriptorLimit is how many handles a process may have.
func descriptorLimit(*testing.T) int { return 1 << 24 }
