package report

import (
	"os"
	"regexp"
	"runtime"
)

// Processor returns the name of this machine's processor, or else its architecture.
func Processor() string {
	info, _ := os.ReadFile("/proc/cpuinfo") // only Linux has it
	if found := regexp.MustCompile(`model name\s*: (.*)`).FindSubmatch(info); found != nil {
		return string(found[1])
	}
	return runtime.GOARCH
}
