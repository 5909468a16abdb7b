//go:build race

package harness

import "time"

// DefaultHangLimit is longer here: the race detector makes code several times slower.
const DefaultHangLimit = 7 * time.Second
