//go:build !unix && !windows

package task

// There is no poller for this system, and so no runtime. But futures, channels and
// locks need none, so they still build, and can be polled by hand.
type ioDriver struct{}
