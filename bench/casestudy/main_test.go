package main

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestThePageShowsTheStoredResult(t *testing.T) {
	const root = "../.."
	files, err := derive(root)
	require.NoError(t, err)
	assert.Empty(t, files.Stale(root), "go run ./bench/casestudy -redraw rewrites them")
}

func TestOnlyAClearWinnerIsBold(t *testing.T) {
	var s study
	for _, background := range []bool{false, true} {
		for i, layout := range layouts {
			for _, noise := range []float64{9, 0, 2} {
				s.Trials = append(s.Trials, trial{Background: background, Layout: layout,
					Queries: float64(100*(i+1)) + noise, QueryP99: float64(30+10*i) + noise, HeartbeatP99: float64(30+9*i) + noise})
			}
		}
	}
	page := strings.ReplaceAll(s.tables(), "\u2060", "")
	assert.Contains(t, page, "| Queries a second | 102<br><sup>100–109</sup> | 202<br><sup>200–209</sup> | **302**<br><sup>300–309</sup> |")
	assert.Contains(t, page, "| Query p99, in ms | **32**<br>")
	assert.Contains(t, page, "| Heartbeat p99, in ms | 32<br>")
}
