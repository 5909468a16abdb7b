//go:build slow

package compile

import "testing"

func TestSomeRandomBodies(t *testing.T) { testRandomBodies(t, 100, 150) }
