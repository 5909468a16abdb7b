package main

import (
	"bufio"
	"context"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/edo/edo/examples/internal/exampletest"
	"github.com/edo/edo/final"
	"github.com/edo/edo/final/future"
	"github.com/edo/edo/final/trace"
)

func TestMain(m *testing.M) { exampletest.Main(m, main) }

func TestEveryRoleHasOneHome(t *testing.T) {
	for _, l := range layouts {
		var homes [roles]int
		for _, h := range l.homes {
			for _, r := range h.roles {
				homes[r]++
			}
		}
		assert.Equal(t, slices.Repeat([]int{1}, int(roles)), homes[:], l.name)
	}
}

func TestEveryLayoutGivesTheSameAnswers(t *testing.T) {
	// 0 is near 0 to 3, and 5 is near 5 and 2 to 4.
	g := graph{{1}, {2}, {3}, {4}, {}, {2}}
	for _, l := range layouts {
		db := &database{graph: g, dir: t.TempDir(), fail: func(error) {}}
		require.NoError(t, db.open(l, final.Config{Workers: 2}))
		s := db.newSession(db.startLeader())
		answers, err := final.BlockOn(db.homes[planning], future.Async(func(co *future.Co) (answers []string) {
			for _, text := range []string{"near 0 5", "note this", "near 4 0", "note that", "far 1 2"} {
				answer, err := s.query(co, text)
				answers = append(answers, fmt.Sprint(answer, err != nil))
			}
			return answers
		}))
		require.NoError(t, err)
		require.NoError(t, db.close())
		assert.Equal(t, []string{"2false", "committedfalse", "0false", "committedfalse", "true"}, answers, l.name)
		for _, name := range []string{"leader.log", "follower.log"} {
			entries, err := os.ReadFile(filepath.Join(db.dir, name))
			require.NoError(t, err)
			assert.Equal(t, "this\nthat\n", string(entries), l.name)
		}
	}
}

func TestAFailedTaskEndsTheTrial(t *testing.T) {
	ctx, fail := context.WithCancelCause(t.Context())
	db := &database{dir: filepath.Join(t.TempDir(), "gone"), fail: fail}
	require.NoError(t, db.open(layouts[0], final.Config{Workers: 1}))
	defer db.close()
	db.startLeader()
	<-ctx.Done()
	assert.ErrorIs(t, context.Cause(ctx), os.ErrNotExist)
}

func TestOnlySeveralRuntimesWakeAcross(t *testing.T) {
	for _, l := range []layout{layouts[0], layouts[2]} {
		rec := trace.NewRecorder(0)
		r, err := trial{length: 50 * time.Millisecond, workers: 2, jobs: 1, graph: newGraph(), rec: rec}.run(t.Context(), l)
		require.NoError(t, err)
		assert.Positive(t, r.Queries)
		assert.Positive(t, r.HeartbeatP99)
		var wakes uint64
		for _, m := range rec.Metrics() {
			wakes += m.CrossWakes
		}
		assert.Equal(t, len(l.homes) > 1, wakes > 0, l.name)
	}
}

func TestP99(t *testing.T) {
	for count, want := range map[int]float64{1: 1, 100: 99, 101: 100, 200: 198} {
		var delays []time.Duration
		for i := range count {
			delays = append(delays, time.Duration(count-i)*time.Millisecond)
		}
		assert.InDelta(t, want, p99(delays), 1e-9)
	}
}

func TestTheEndWritesTheTrace(t *testing.T) {
	exampletest.CheckTrace(t, func(args ...string) {
		out, err := exampletest.Command(t, append(args, "-layout", "three", "-for", "10ms", "-json")...).Output()
		require.NoError(t, err)
		var r result
		require.NoError(t, json.Unmarshal(out, &r))
		assert.Equal(t, "three", r.Layout)
	})
}

func TestAnInterruptWritesTheTraceAndLeavesNoLogs(t *testing.T) {
	path, temporary := filepath.Join(t.TempDir(), "trace.json"), t.TempDir()
	cmd := exampletest.Command(t, "-for", "1m", "-trace", path)
	var complaint strings.Builder
	cmd.Env, cmd.Stderr = append(cmd.Env, "TMPDIR="+temporary, "TMP="+temporary), &complaint
	out, err := cmd.StdoutPipe()
	require.NoError(t, err)
	require.NoError(t, cmd.Start())
	require.True(t, bufio.NewScanner(out).Scan(), "the heading comes once signals are caught")
	require.NoError(t, exampletest.CtrlC(cmd))
	assert.Error(t, cmd.Wait())
	assert.Contains(t, complaint.String(), "interrupt")
	text, err := os.ReadFile(path)
	require.NoError(t, err)
	assert.True(t, json.Valid(text))
	left, err := os.ReadDir(temporary)
	require.NoError(t, err)
	assert.Empty(t, left)
}

func TestBadArguments(t *testing.T) {
	for args, want := range map[string]string{"-layout four": `no layout "four"`, "-for 0s": "above zero", "-for 1h": "up to a minute", "five": `argument "five"`} {
		out, err := exampletest.Command(t, strings.Fields(args)...).CombinedOutput()
		assert.Error(t, err)
		assert.Contains(t, string(out), want)
	}
}
