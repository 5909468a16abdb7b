//go:build slow && linux

package main

import (
	"encoding/json"
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// The figures are not looked at: only that every side does all of every job.
func TestEverySuiteRunsOnEverySide(t *testing.T) {
	var out, progress strings.Builder
	require.NoError(t, run(t.Context(), strings.Fields("all --quick --runs 1 --json"), &out, &progress))
	var report struct{ Rows []jsonRow }
	require.NoError(t, json.Unmarshal([]byte(out.String()), &report))
	require.NotEmpty(t, report.Rows)

	noted := strings.Contains(progress.String(), "note:") // something is skipped, or Tokio is old
	for _, r := range report.Rows {
		switch {
		case strings.HasSuffix(r.Name, "system calls"): // counting those takes privileges
		case strings.HasPrefix(r.Name, "kv "):
			assert.NotNil(t, r.Coroutines, r.Name)
			assert.NotNil(t, r.Goroutines, r.Name)
			assert.True(t, noted || r.Redis != nil, r.Name)
		default:
			assert.NotNil(t, r.Compiled, r.Name)
			assert.True(t, noted || r.Tokio != nil, r.Name)
		}
	}
	if noted && os.Getenv("CI") == "" {
		t.Skipf("a peer could not be had:\n%s", &progress)
	}
	assert.False(t, noted, progress.String())
	assert.Regexp(t, `tokio v1\.(4[3-9]|[5-9]\d)\.`, progress.String())
}
