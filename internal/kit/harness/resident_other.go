//go:build !linux && !windows

package harness

import (
	"fmt"
	"os/exec"
)

// resident returns how many bytes of memory a process holds, or 0 if it has ended.
func resident(pid int) uint64 {
	var kilobytes uint64
	text, _ := exec.Command("ps", "-o", "rss=", "-p", fmt.Sprint(pid)).Output()
	_, _ = fmt.Sscan(string(text), &kilobytes)
	return kilobytes << 10
}
