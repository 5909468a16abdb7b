// Package demo holds what the chapters' demo and problem programs share.
package demo

import (
	"fmt"
	"os"
	"path"
	"path/filepath"
	"runtime"
	"strings"
	"time"

	"github.com/edo/edo/internal/kit/blank"
	"github.com/edo/edo/internal/kit/step"
)

// Needs ends the program, saying which step to write, unless every step up to
// and including through is written. The `through` parameter is a step, "3.2", or a
// chapter, "3".
func Needs(through string) {
	_, caller, _, _ := runtime.Caller(1)
	if message := missing(findRoot(caller), through); message != "" {
		fmt.Fprintln(os.Stderr, message)
		os.Exit(1)
	}
}

func missing(root, through string) string {
	needed := "step " + through
	if !strings.Contains(through, ".") {
		needed = "the end of chapter " + through
		through += ".999"
	}
	id, err := step.ParseID(through)
	if err != nil {
		panic(err)
	}
	first, found := blank.First(blank.Scan(root), id)
	if !found {
		return ""
	}
	return fmt.Sprintf("This program runs on your code, up to %s. Step %s is not written yet.\n%s\n\n%s",
		needed, first.ID, blank.Places(first), blank.Lesson(path.Base(first.Dir()), first.ID))
}

// findRoot returns the module that holds the source file. After -trimpath the
// file's path is relative, and the search starts from the working directory.
func findRoot(file string) string {
	dir := filepath.Dir(file)
	if !filepath.IsAbs(dir) {
		dir, _ = os.Getwd()
	}
	for ; dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if _, err := os.Stat(filepath.Join(dir, "go.mod")); err == nil {
			break
		}
	}
	return dir
}

// CPUTime returns how long this process has computed, on all its threads.
// On Windows it grows in steps of about 16 ms.
func CPUTime() time.Duration { return cpuTime() }

// Count writes n with commas between the thousands, as in 1,234,567.
func Count[N ~int | ~int32 | ~int64 | ~uint | ~uint32 | ~uint64](n N) string {
	text := fmt.Sprintf("%d", n)
	for i := len(text) - 3; i > 0 && text[i-1] != '-'; i -= 3 {
		text = text[:i] + "," + text[i:]
	}
	return text
}
