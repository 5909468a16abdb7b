//go:build !windows

package observe

import "time"

var origin = time.Now()

// stopwatch returns the time since some fixed moment, finely enough to measure one poll.
func stopwatch() time.Duration { return time.Since(origin) }
