//go:build slow

package harness

import (
	"reflect"
	"runtime"
	"testing"

	"github.com/stretchr/testify/assert"
)

// The watchdog cannot run during one huge copy, or among a million goroutines.
func TestRunawayMemoryIsStoppedNearTheLimit(t *testing.T) {
	for fault, want := range map[string]string{
		"doubling":   `Memory grew past 1 GB: the code keeps adding to something, and never stops.`,
		"goroutines": `Memory grew past 1 GB: the code keeps starting goroutines, and never stops.\s+at .* in Commit \(step 2.2\)\s+go Commit\(fault\)`,
	} {
		cmd := book(t, "FAULT="+fault, HangLimitEnv+"=1m")
		text, _ := output(cmd)
		if runtime.GOOS == "windows" { // where the parent cannot ask for a dump
			want += "|Memory grew past 1 GB: the code keeps adding to something, or starting goroutines, and never stops."
		}
		assert.Regexp(t, want, text)
		if runtime.GOOS == "linux" { // which counts in kilobytes
			peak := reflect.ValueOf(cmd.ProcessState.SysUsage()).Elem().FieldByName("Maxrss") // Windows has no such field
			assert.Less(t, int(peak.Int()), maxMemory*3/2>>10, fault)
		}
	}
}
