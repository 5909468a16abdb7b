// Package property runs seeded property tests.
package property

import (
	"flag"
	"testing"

	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"
)

// Check is rapid.Check with the same cases on every run, unless -rapid.seed asks
// for others.
func Check(t *testing.T, property func(*rapid.T)) {
	t.Helper()
	if seed := flag.Lookup("rapid.seed").Value; seed.String() == "0" {
		require.NoError(t, seed.Set("1"))
	}
	rapid.Check(t, property)
}

// Rarely is true only once in a while. It guards an action, such as Close, after
// which little else can happen.
func Rarely(t *rapid.T) bool { return rapid.IntRange(0, 7).Draw(t, "chance") == 5 }
