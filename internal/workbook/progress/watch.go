package progress

import (
	"context"
	"fmt"
	"maps"
	"os"
	"path"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/edo/edo/internal/workbook/workspace"
)

// Polling needs nothing of the file system, so it works on network drives and
// on Windows drives under WSL, where notifications do not arrive.
const pollEvery = 250 * time.Millisecond

// Watch calls work now, and again whenever something that the tests are built from
// is saved, until ctx ends. A save cancels the call in progress; calls never overlap.
func (c Checker) Watch(ctx context.Context, work func(context.Context)) {
	ticker := time.NewTicker(pollEvery)
	defer ticker.Stop()
	for ctx.Err() == nil {
		// If these fail, work says why, and the workspace's own code is still watched.
		report, _ := Survey(c.Workspace)
		packages, _ := c.list(ctx, report, "GOPROXY=off")
		seen := c.fingerprint(packages)
		call, cancel := context.WithCancel(ctx)
		var running sync.WaitGroup
		running.Go(func() { work(call) })
		for saved := false; !saved && ctx.Err() == nil; {
			select {
			case <-ctx.Done():
			case <-ticker.C:
				saved = c.fingerprint(packages) != seen
			}
		}
		cancel()
		running.Wait()
	}
}

// fingerprint leaves out other files in the same folders, which a test may be writing.
func (c Checker) fingerprint(packages listing) string {
	var text strings.Builder
	stat := func(names ...string) {
		for _, name := range names {
			if info, err := os.Stat(name); err == nil {
				fmt.Fprintln(&text, name, info.Size(), info.ModTime().UnixNano())
			}
		}
	}
	for _, name := range slices.Concat(moduleFiles, goFiles(c.Workspace, codeFolders...)) {
		stat(c.Workspace.Path(name))
	}
	for _, importPath := range slices.Sorted(maps.Keys(packages)) {
		p := packages[importPath]
		stat(slices.Concat(p.files(), p.paths(p.TestEmbedFiles, p.XTestEmbedFiles))...)
		if dir, ok := strings.CutPrefix(importPath, c.Workspace.Book.Module+"/"); ok && !slices.Contains(codeFolders, strings.Split(dir, "/")[0]) {
			for _, name := range goFiles(c.Workspace, dir) { // the reader's own package, which may be new
				stat(c.Workspace.Path(name))
			}
		}
	}
	return text.String()
}

var codeFolders = []string{"chapters", "projects", "internal"}

// goFiles lists the Go files under some folders. One that cannot be listed is left
// out, for the compiler to report.
func goFiles(w *workspace.Workspace, dirs ...string) (names []string) {
	for _, dir := range dirs {
		found, _ := w.Files(dir)
		names = append(names, slices.DeleteFunc(found, func(name string) bool { return path.Ext(name) != ".go" })...)
	}
	return names
}
