package workspace

import (
	"os"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/edo/edo/internal/workbook/booktest"
)

const (
	more     = "chapters/02-more/more.go"
	pollTwin = "chapters/02-more/poller_poll.go"
)

// withWindowsTwins returns an edition in which two files have made way for twins.
func withWindowsTwins() fstest.MapFS {
	source := booktest.Source()
	revised(source, "chapters/02-more/more_windows.go", "", string(source[more].Data))
	revised(source, more, "package", "//go:build !windows\n\npackage")
	revised(source, "chapters/02-more/poller_wsapoll.go", "", string(source[pollTwin].Data), "edo_poll", "edo_poll && windows")
	return revised(source, pollTwin, "edo_poll", "edo_poll && !windows")
}

func TestUpgradeKeepsUnixAnswersOffWindows(t *testing.T) {
	for name, saved := range map[string]func(string) string{
		"plain":          func(text string) string { return text },
		"a BOM and CRLF": func(text string) string { return "\ufeff" + strings.ReplaceAll(text, "\n", "\r\n") },
	} {
		t.Run(name, func(t *testing.T) {
			w := fresh(t)
			triple := "// My notes.\n\n" + strings.Replace(booktest.Read(t, w.Dir, more), blank(2, 1), "return 3 * n", 1)
			poller := strings.NewReplacer(blank(2, 2), `return "mine"`, "edo_poll", "edo_poll || mine").Replace(booktest.Read(t, w.Dir, pollTwin))
			booktest.Write(t, w.Dir, more, saved(triple))
			booktest.Write(t, w.Dir, pollTwin, saved(poller))

			assert.Empty(t, upgrade(t, w.Dir, withWindowsTwins()).Notes)
			assert.Equal(t, saved("//go:build !windows\n\n"+triple), booktest.Read(t, w.Dir, more))
			assert.Equal(t, saved(strings.Replace(poller, "edo_poll || mine", "(edo_poll || mine) && !windows", 1)), booktest.Read(t, w.Dir, pollTwin))
			assert.Contains(t, booktest.Read(t, w.Dir, "chapters/02-more/more_windows.go"), blank(2, 1))
		})
	}
}

func TestUpgradeKnowsWhichTwinWasMoved(t *testing.T) {
	const mine, epoll = "chapters/02-more/mine.go", "chapters/02-more/poller_epoll.go"
	w := fresh(t)
	booktest.Replace(t, w.Dir, pollTwin, blank(2, 2), `return "mine"`)
	require.NoError(t, os.Rename(w.Path(pollTwin), w.Path(mine)))
	moved := booktest.Read(t, w.Dir, mine)

	upgrade(t, w.Dir, secondEdition())
	assert.Equal(t, moved, booktest.Read(t, w.Dir, mine))
	assert.NoFileExists(t, w.Path(pollTwin))
	assert.Contains(t, booktest.Read(t, w.Dir, epoll), blank(2, 2))
}

func TestSolveAndResetLeaveWhatWasWrittenForAnotherSystem(t *testing.T) {
	w := fresh(t)
	booktest.Replace(t, w.Dir, pollTwin, blank(2, 2), `return "mine"`)
	written := booktest.Read(t, w.Dir, pollTwin)
	_, err := w.Solve(all)
	require.NoError(t, err)
	assert.Equal(t, written, booktest.Read(t, w.Dir, pollTwin))
	_, err = w.Reset(all)
	require.NoError(t, err)
	assert.Equal(t, written, booktest.Read(t, w.Dir, pollTwin))
}
