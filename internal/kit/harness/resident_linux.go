package harness

import (
	"fmt"
	"os"
)

// resident returns how many bytes of memory a process holds, or 0 if it has ended.
func resident(pid int) uint64 {
	var size, pages uint64
	text, _ := os.ReadFile(fmt.Sprintf("/proc/%d/statm", pid))
	_, _ = fmt.Sscan(string(text), &size, &pages)
	return pages * uint64(os.Getpagesize())
}
