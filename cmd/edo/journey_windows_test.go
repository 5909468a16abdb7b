//go:build slow

package main

import (
	"archive/zip"
	"context"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/edo/edo"
	"github.com/edo/edo/internal/job"
	"github.com/edo/edo/internal/kit/harness"
	"github.com/edo/edo/internal/kit/step"
	"github.com/edo/edo/internal/workbook/booktest"
)

func TestAReaderOnWindows(t *testing.T) {
	t.Run("runs the README's command", func(t *testing.T) {
		clone := booktest.Dir(t)
		require.NoError(t, os.CopyFS(clone, edo.Source()))
		for _, name := range []string{"source.go", "cmd/edo/main.go"} {
			booktest.Write(t, clone, name, booktest.Read(t, "../..", name))
		}
		ctx, stop := context.WithCancel(t.Context())
		defer stop()
		cmd := commandUntil(ctx, t, clone, "go", "run", "./cmd/edo")
		cmd.Stderr = t.Output()
		stdout, err := cmd.StdoutPipe()
		require.NoError(t, err)
		wait, err := job.Start(cmd)
		require.NoError(t, err)
		defer wait() //nolint:errcheck // it is killed
		defer stop()
		screen := firstScreen(t, stdout)
		assert.Contains(t, screen, "Write  Ready in workspace/chapters/01-future/poll.go:")
		assert.Contains(t, screen, "Stuck  go run ./cmd/edo hint")
	})

	t.Run("goes from a blank step to the last one", func(t *testing.T) {
		dir := start(t)
		assert.Regexp(t, `Next: Step 1\.1.*\s+Write  Ready in chapters/01-future/poll\.go:\d+`, exitsWith(t, 1, dir, "check"))

		const file = "chapters/01-future/poll.go"
		blank := step.ID{Chapter: 1, Number: 1}.BlankBody()
		booktest.Write(t, dir, file, asNotepadSaves(strings.ReplaceAll(booktest.Read(t, dir, file), blank, "for {\n\t}")))
		diagnosis, _, _ := strings.Cut(exitsWith(t, 1, dir, "check"), "  Edit  ")
		assert.Regexp(t, `(?s)`+harness.NeverFinished+`: this code keeps running.*chapters/01-future/poll\.go:\d+`, diagnosis)

		hanging := booktest.Read(t, dir, file)
		kept := regexp.MustCompile(`Kept +(.*)`).FindStringSubmatch(exitsWith(t, 0, dir, "solve", "--all"))
		require.NotNil(t, kept)
		assert.Equal(t, hanging, booktest.Read(t, dir, kept[1]))
		assert.Contains(t, exitsWith(t, 0, dir, "check"), "All 83 steps pass.")
	})

	t.Run("upgrades a workspace from the first release", func(t *testing.T) {
		release, err := zip.OpenReader("../../internal/compatibility/testdata/f88a049/frozen.zip")
		require.NoError(t, err)
		defer release.Close()
		dir, answers := booktest.Dir(t), map[string]string{}
		for _, folder := range []string{"start", "written/other-ways-1"} {
			files, err := fs.Sub(release, folder)
			require.NoError(t, err)
			unpacked := filepath.Join(t.TempDir(), "files")
			require.NoError(t, os.CopyFS(unpacked, files))
			answers = booktest.Tree(t, unpacked)
			for name, text := range answers {
				booktest.Write(t, dir, name, strings.ReplaceAll(text, "\n", "\r\n")) // as git checks them out
			}
		}
		written := bodies(t, dir, answers)
		require.Greater(t, len(written), 83)

		assert.Contains(t, exitsWith(t, 0, dir, "upgrade"), "Upgraded the workspace.")
		assert.Subset(t, bodies(t, dir, answers), written)
		assert.Contains(t, exitsWith(t, 0, dir, "upgrade"), "up to date")
		// The answers to chapter 4 were written for Unix, and its twins for Windows are blank.
		assert.Regexp(t, `(?s)03-waker +✓+ +10/10.*Next: Step 4\.1.*wsapoll\.go`, exitsWith(t, 1, dir, "check"))
	})
}

func asNotepadSaves(text string) string { return "\ufeff" + strings.ReplaceAll(text, "\n", "\r\n") }

var stepFunction = regexp.MustCompile(`(?ms)^//edo:step .*?^}\r\n`)

// bodies returns the steps' functions in some files, if their lines end in CRLF.
func bodies(t *testing.T, dir string, files map[string]string) (all []string) {
	for name := range files {
		all = append(all, stepFunction.FindAllString(booktest.Read(t, dir, name), -1)...)
	}
	return all
}
