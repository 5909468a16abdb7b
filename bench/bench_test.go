package main

import (
	"encoding/xml"
	"io"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/edo/edo/bench/internal/job"
)

var example = table{suite: "core", conditions: "On a test.", sides: runtimes, lines: []line{
	{"spawn", "ns", map[side]samples{compiled: {90, 10, 11, 12, 1}, coroutines: {60}, goroutines: {40}, tokio: {22, 20, 24}}},
	{"a<b", "ns", map[side]samples{compiled: {9, 12}, coroutines: {20}, goroutines: {10}}},
}}

func TestTableGivesMediansSpreadsRatiosAndTies(t *testing.T) {
	assert.Equal(t, `| Row   | Unit | Compiled     | Coroutines | Goroutines | Tokio      | Compiled ÷ best peer | Coroutines ÷ goroutines |
| ----- | ---- | ------------ | ---------- | ---------- | ---------- | -------------------- | ----------------------- |
| spawn | ns   | 11 (10–12)   | 60 (60–60) | 40 (40–40) | 22 (20–24) | 0.50                 | 1.50                    |
| a<b   | ns   | 10 (9.00–12) | 20 (20–20) | 10 (10–10) | -          | 1.05 tie             | 2.00                    |

On a test.
`, example.markdown())
}

func TestATableHasTheRatiosOfItsSides(t *testing.T) {
	kv := table{sides: []side{coroutines, goroutines, redis}, lines: []line{
		{"GET", "ns", map[side]samples{coroutines: {30}, goroutines: {60}, redis: {20}}},
	}}
	assert.Contains(t, kv.markdown(), "| Redis      | Coroutines ÷ goroutines | Coroutines ÷ Redis |\n")
	assert.Contains(t, kv.markdown(), "| 20 (20–20) | 0.50                    | 1.50               |\n")
}

func TestASuiteWithoutItsClientIsSkippedButNotPublished(t *testing.T) {
	var progress strings.Builder
	b, s := bench{progress: &progress}, suite{name: "kv", client: "no-such-client"}
	skipped, err := b.measure(t.Context(), s)
	require.NoError(t, err)
	assert.Empty(t, skipped.lines)
	assert.Equal(t, "note: kv is skipped: it needs no-such-client\n", progress.String())

	b.publish = true
	_, err = b.measure(t.Context(), s)
	assert.ErrorContains(t, err, "it needs no-such-client")
}

func TestTheFloorIsNoPeer(t *testing.T) {
	l := line{samples: map[side]samples{compiled: {1}, epoll: {2}, gnet: {3}, goroutines: {4}}}
	assert.Equal(t, samples{3}, l.bestPeer())
}

func TestJSONHasTheFixedKeysAndNullForWhatDidNotRun(t *testing.T) {
	var out strings.Builder
	require.NoError(t, writeJSON(&out, []table{example}))
	assert.JSONEq(t, `{"rows":[
		{"name":"spawn","edo":11,"edo_coroutine":60,"goroutines":40,"tokio":22},
		{"name":"a<b","edo":10.5,"edo_coroutine":20,"goroutines":10,"tokio":null}]}`, out.String())
}

func TestArguments(t *testing.T) {
	opts, err := parse([]string{"growth", "--runs", "3", "core", "--only=^yield"}, io.Discard)
	require.NoError(t, err)
	assert.Equal(t, 3, opts.runs)
	require.Len(t, opts.suites, 2)
	assert.Len(t, opts.suites[0].rows, 1)

	for args, complaint := range map[string]string{
		"cores":              `no suite "cores"`,
		"--runs 0":           "at least 1",
		"--only (":           "--only: ",
		"--only echo":        "matches no row",
		"--publish --quick":  "whole suites",
		"--publish --redraw": "measures nothing",
		"--fast":             "not defined",
	} {
		_, err := parse(strings.Fields(args), io.Discard)
		assert.ErrorContains(t, err, complaint, args)
	}
}

func TestPublishReplacesOneTableAndDrawsIt(t *testing.T) {
	root := t.TempDir()
	manual, figures := filepath.Join(root, "docs", "benchmarks.md"), filepath.Join(root, "site", "pages", "figures")
	require.NoError(t, os.MkdirAll(filepath.Dir(manual), 0o755))
	require.NoError(t, os.MkdirAll(figures, 0o755))
	const rest = "<!-- end -->\nprose\n<!-- growth -->\nkept\n<!-- end -->\n"
	require.NoError(t, os.WriteFile(manual, []byte("top\n<!-- core -->\nstale\n"+rest), 0o644))

	assert.ErrorContains(t, publish(root, table{suite: "network"}), "<!-- network -->")
	require.NoError(t, publish(root, example))
	assert.Equal(t, "top\n<!-- core -->\n"+example.markdown()+rest, string(job.Must(os.ReadFile(manual))))

	var chart struct {
		Bars []struct {
			Width float64 `xml:"width,attr"`
		} `xml:"g>rect"`
	}
	require.NoError(t, xml.Unmarshal(job.Must(os.ReadFile(filepath.Join(figures, "bench-core.svg"))), &chart))
	require.Len(t, chart.Bars, 7)
	assert.InDelta(t, 0.5, chart.Bars[0].Width/chart.Bars[3].Width, 0.01)
}

func TestTheChartsShowTheManualsFigures(t *testing.T) {
	for _, s := range suites() {
		markdown, err := manualSection(s.name).Read("..")
		require.NoError(t, err)
		assert.GreaterOrEqual(t, len(readTable(s.name, s.sides, markdown).lines), len(s.rows), s.name)
		files, err := derive("..", s.name, s.sides)
		require.NoError(t, err)
		assert.Empty(t, files.Stale(".."), "go run ./bench --redraw %s rewrites them", s.name)
	}
}

func TestRunThatSkipsWorkIsRefused(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("the benchmark does not run on Windows, and neither does this shell script")
	}
	script := filepath.Join(t.TempDir(), "lazy")
	require.NoError(t, os.WriteFile(script, []byte("#!/bin/sh\necho '{\"done\":5,\"ns\":1}'\n"), 0o755))
	_, err := new(bench).once(t.Context(), program{path: script}, newRow("yield", "yield", 1, 2, 3))
	assert.EqualError(t, err, "it did 5 operations, and not 6")
}
