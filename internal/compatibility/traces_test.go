package main

import (
	"encoding/json"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/edo/edo/internal/workbook/booktest"
)

func TestTraceFilesOpenWhole(t *testing.T) {
	p := today(t)
	samples, err := p.traces()
	require.NoError(t, err)
	eachRelease(t, func(t *testing.T, r release) {
		for _, line := range r.lines(t, tracesFile) {
			require.Contains(t, lines(t, samples), line, "a released sample has changed or gone")
			name, _, _ := strings.Cut(line, " ")
			var sample struct{ TraceEvents []struct{ Ph string } }
			require.NoError(t, json.Unmarshal([]byte(booktest.Read(t, root(t), name)), &sample))
			events := 0
			for _, event := range sample.TraceEvents {
				if event.Ph != "M" { // metadata only names things
					events++
				}
			}

			dir := t.TempDir()
			succeed(t, dir, p.edo, "trace", filepath.Join(root(t), name), "-o", "replay.html")
			shown := strings.Count(booktest.Read(t, dir, "replay.html"), "</template></li>")
			assert.Equal(t, events, shown, "events on the page of %s", name)
		}
	})
}
