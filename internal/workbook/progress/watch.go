package progress

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"time"
)

// Polling needs nothing of the file system, so it works on network drives and
// on Windows drives under WSL, where notifications do not arrive.
const pollEvery = 250 * time.Millisecond

// Watch calls work now, and again whenever the Go code under dir is saved,
// until ctx ends. A save cancels the call in progress; calls never overlap.
func Watch(ctx context.Context, dir string, work func(context.Context)) {
	ticker := time.NewTicker(pollEvery)
	defer ticker.Stop()
	for ctx.Err() == nil {
		seen := fingerprint(dir)
		call, cancel := context.WithCancel(ctx)
		var running sync.WaitGroup
		running.Go(func() { work(call) })
		for saved := false; !saved && ctx.Err() == nil; {
			select {
			case <-ctx.Done():
			case <-ticker.C:
				saved = fingerprint(dir) != seen
			}
		}
		cancel()
		running.Wait()
	}
}

func fingerprint(dir string) string {
	var listing strings.Builder
	for _, name := range goFiles(dir) {
		if info, err := os.Stat(filepath.Join(dir, name)); err == nil {
			fmt.Fprintln(&listing, name, info.Size(), info.ModTime().UnixNano())
		}
	}
	return listing.String()
}
