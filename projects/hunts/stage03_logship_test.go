package hunts_test

import (
	"fmt"
	"io"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	future "github.com/edo/edo/chapters/01-future"
	executor "github.com/edo/edo/chapters/02-executor"
	waker "github.com/edo/edo/chapters/03-waker"
	budget "github.com/edo/edo/chapters/07-budget"
	"github.com/edo/edo/projects/hunts/logship"
)

// A backlog is a log that has been written already. It has a neighbour, a task
// that always wants a turn while lines are being read.
type backlog struct {
	lines     []string
	read      int
	neighbour waker.Slot
}

func (b *backlog) Next() future.Future[future.Result[string]] {
	return future.Func[future.Result[string]](func(cx *future.Context) future.Poll[future.Result[string]] {
		b.neighbour.Wake(cx)
		if b.read == len(b.lines) {
			return future.Ready(future.Result[string]{Err: io.EOF})
		}
		b.read++
		return future.Ready(future.Result[string]{Value: b.lines[b.read-1]})
	})
}

// ship forwards lines, and returns what the collector got, and the most lines that
// were read between two turns of the neighbour.
func ship(t *testing.T, lines []string) (shipped []string, longest int) {
	t.Helper()
	r, log := newRig(t), &backlog{lines: lines}
	lastTurn := 0
	budget.Spawn(r.Runtime, nil, future.Func[struct{}](func(cx *future.Context) future.Poll[struct{}] {
		longest, lastTurn = max(longest, log.read-lastTurn), log.read
		log.neighbour.Register(cx.Waker())
		return future.Pending[struct{}]()
	}))
	collector := waker.NewChannel[[]string](len(lines))
	r.at(0, func(co *executor.Co) {
		for {
			shipped = append(shipped, executor.Await(co, collector.Recv())...)
		}
	})
	var err error
	r.at(0, func(co *executor.Co) { err = executor.Await(co, logship.New(r.Runtime, log, collector).Run()) })
	r.runUntil(ms)
	if err == nil {
		t.Fatalf("The shipper falls behind. All %d lines were there, and the collector had room, yet it stopped to wait after %d.", len(lines), log.read)
	}
	require.ErrorIs(t, err, io.EOF, "Run gives the error that ended the log")
	return shipped, longest
}

func TestHunts_03_TheNeighboursGetTheirTurns(t *testing.T) {
	runVirtual(t, func(t *testing.T) {
		const size, limit = 2000, 500
		numbered := func(format string) (lines []string) {
			for i := range size {
				lines = append(lines, fmt.Sprintf(format, i))
			}
			return lines
		}
		var report strings.Builder
		for _, log := range []struct{ lines, want []string }{
			{numbered("INFO order %d"), numbered("INFO order %d")},
			{numbered("DEBUG cache hit %d"), nil},
			{slices.Repeat([]string{"ERROR disk full"}, size), []string{"ERROR disk full", "(and 1999 more)"}},
			{make([]string, size), nil},
		} {
			shipped, longest := ship(t, log.lines)
			if !slices.Equal(shipped, log.want) {
				t.Fatalf("The collector got the wrong lines from a log of lines like %q: %d of them, where %d were due.", log.lines[0], len(shipped), len(log.want))
			}
			fmt.Fprintf(&report, "\n  %4d in a log of lines like %q", longest, log.lines[0])
			if longest > limit {
				t.Fatalf("The health check, another task on the same worker, was ready and got no turn.\nThe most lines that were read between two of its turns, where %d are allowed:%s", limit, &report)
			}
		}
	})
}
